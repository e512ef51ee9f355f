UNWIND $ids AS id
MATCH (c:Conflict {uid: $prefix + id}) USING INDEX SEEK c:Conflict(uid)
// @include conflicts/_row
