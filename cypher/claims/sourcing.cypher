// The utterances that were stored only to source a claim. They are on no shelf.
MATCH (anchor:Item {uid: $prefix + $id})-[:DERIVED_FROM]->(i) USING INDEX SEEK anchor:Item(uid)
WHERE i.shelf IS NULL
WITH DISTINCT i
// @include write/_held
