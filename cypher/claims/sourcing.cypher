// The utterances that were stored only to source a claim. They are on no shelf.
MATCH (:Item {uid: $prefix + $id})-[:DERIVED_FROM]->(i)
WHERE i.shelf IS NULL
WITH DISTINCT i
// @include write/_held
