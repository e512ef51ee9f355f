UNWIND $ids AS id
MATCH (i:Item {uid: $prefix + id}) USING INDEX SEEK i:Item(uid)
// @include items/_state
RETURN {
// @include items/_fields
} AS row
