UNWIND $ids AS id
MATCH (i:Item {uid: $prefix + id})
// @include write/_held
