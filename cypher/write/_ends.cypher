// The two ends of the edge in `row`. WITH keeps them two seeks, and never a join.
MATCH (origin:Item|Path|Conflict {uid: row.origin})
WITH row, origin SKIP 0
MATCH (target:Item|Path {uid: row.target})
WITH row, origin, target SKIP 0
