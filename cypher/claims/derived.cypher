// The claims that a turn bears out.
MATCH (:Item {uid: $prefix + $id})<-[:DERIVED_FROM {until: $open}]-(i)
WITH DISTINCT i
// @include write/_held
