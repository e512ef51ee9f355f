// Conflict `c` as it stood at $revision.
MATCH (c)-[held:HAS_STATE]->(s)
WHERE held.since <= $revision < held.until
MATCH (a:Item {uid: $prefix + s.a}), (b:Item {uid: $prefix + s.b}) USING INDEX SEEK a:Item(uid) USING INDEX SEEK b:Item(uid)
RETURN {conflict: properties(c), state: properties(s), since: held.since, texts: [left(a.text, 201), left(b.text, 201)],
        origins: {a_origin: a.origin, b_origin: b.origin}} AS row
ORDER BY c.seq
