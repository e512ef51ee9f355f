// Binds `s`, the state of item `i` at $revision.
MATCH (i)-[held:HAS_STATE]->(s)
WHERE held.since <= $revision < held.until
