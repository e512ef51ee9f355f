// The claims that will end when this one begins.
MATCH (anchor:Item {uid: $prefix + $id})-[:SUPERSEDES {until: $open}]->(i) USING INDEX SEEK anchor:Item(uid)
WHERE i.due IS NOT NULL
// @include write/_held
