// The two ends of the edge in `row`. WITH keeps them two seeks, and never a join.
MATCH (origin:Item|Path|Conflict {uid: row.origin}) USING INDEX SEEK origin:Item(uid) USING INDEX SEEK origin:Path(uid) USING INDEX SEEK origin:Conflict(uid)
WITH row, origin SKIP 0
MATCH (target:Item|Path {uid: row.target}) USING INDEX SEEK target:Item(uid) USING INDEX SEEK target:Path(uid)
WITH row, origin, target SKIP 0
