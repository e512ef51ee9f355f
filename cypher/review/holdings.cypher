UNWIND $ids AS id
MATCH (i:Item {uid: $prefix + id}) USING INDEX SEEK i:Item(uid)
// @include review/_holding
