// Leases a project's oldest tasks, with their targets. Tasks run in order, so nothing is leased while
// another worker holds the oldest, unless a caller waits for those $up_to a revision: running a task
// twice is safe, only wasteful.
MATCH (p:Project {name: $project}) USING INDEX SEEK p:Project(name)
// @include log/_lock
MATCH (t:Task) USING INDEX SEEK t:Task(lane, seq)
WHERE t.lane = $lane AND t.seq > 0
WITH head, t ORDER BY t.lane, t.seq LIMIT $limit
WITH head, collect(t) AS tasks
WITH head, [t IN tasks WHERE coalesce(t.seq <= $up_to, true)] AS tasks
WHERE $up_to IS NOT NULL OR tasks[0].ready <= $time
// After a failure they go one at a time, so that only the one at fault is given up.
UNWIND CASE WHEN tasks[0].failures > 0 THEN tasks[..1] ELSE tasks END AS t
SET t.ready = $until
WITH head, t
MATCH (i:Item {uid: $prefix + t.target})-[:HAS_STATE {until: $open}]->(s) USING INDEX SEEK i:Item(uid)
WITH t, i, s ORDER BY t.seq
RETURN collect({task: properties(t), item: properties(i), state: properties(s), status: s.status, conflicts: []}) AS row
