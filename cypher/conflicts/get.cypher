UNWIND $ids AS id
MATCH (c:Conflict {uid: $prefix + id})
// @include conflicts/_row
