// The claims that a turn bears out.
MATCH (anchor:Item {uid: $prefix + $id})<-[:DERIVED_FROM {until: $open}]-(i) USING INDEX SEEK anchor:Item(uid)
WITH DISTINCT i
// @include write/_held
