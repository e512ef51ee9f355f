// The next passages of these documents that stood at $revision, in order.
UNWIND $ids AS id
MATCH (document:Item {uid: $prefix + id})<-[:DERIVED_FROM]-(i:Passage) USING INDEX SEEK document:Item(uid)
WHERE i.seq > $after
WITH i ORDER BY i.seq LIMIT $limit
// @include items/_state
RETURN {
// @include items/_fields
} AS row ORDER BY i.seq
