// What is in doubt?
// Statements that stand but are challenged, orphaned or stale, with what they rest on. It reads the project's statements.
// An edge holds now if its `until` is 9007199254740991.
UNWIND ['belief', 'commitment', 'pattern', 'assertion', 'claim', 'decision'] AS kind
MATCH (i:Item) WHERE i.rack = $project + '/' + kind AND i.seq > 0 AND i.status = 'active' AND i.health <> 'live'
WITH i LIMIT 100
OPTIONAL MATCH (i)-[e:DEPENDS_ON {until: 9007199254740991}]->(ground)
RETURN i, e, ground, i.health AS health
