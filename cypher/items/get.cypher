UNWIND $ids AS id
MATCH (i:Item {uid: $prefix + id})
// @include items/_state
RETURN {
// @include items/_fields
} AS row
