// The oldest task of the next lane. Stepping from lane to lane gives every project its turn, however long
// another's backlog is.
MATCH (t:Task) USING INDEX SEEK t:Task(lane, seq)
WHERE t.lane > $after AND t.seq IS NOT NULL
WITH t ORDER BY t.lane, t.seq LIMIT 1
RETURN t {.project, .lane, .ready} AS row
