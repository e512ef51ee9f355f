// The claims that will end when this one begins.
MATCH (:Item {uid: $prefix + $id})-[:SUPERSEDES {until: $open}]->(i)
WHERE i.due IS NOT NULL
// @include write/_held
