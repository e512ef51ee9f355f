// The history of an item
// Each state that $id has had, and the write that began it.
MATCH (:Item {uid: $project + '/' + $id})-[held:HAS_STATE]->(s)
MATCH (c:Change {uid: $project + '/' + toString(held.since)})
RETURN c.revision AS revision, datetime({epochMillis: c.at / 1000}) AS at, c.author AS author, c.verb AS verb,
       s.status AS status, s.health AS health, s.confidence AS confidence, s.superseded_by AS superseded_by
ORDER BY revision
