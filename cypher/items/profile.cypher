// The newest facts that stand in exactly these scopes, but for those drawn from a turn that is $shown.
UNWIND $shelves AS shelf
CALL (shelf) {
  MATCH (i:Item) USING INDEX SEEK i:Item(shelf, seq)
  WHERE i.shelf = shelf AND i.seq < $before
  WITH i ORDER BY i.shelf DESC, i.seq DESC LIMIT $depth
  RETURN i
}
// @include items/_state
  AND s.promoted_via IS NOT NULL AND s.retired_at IS NULL AND
// @include items/_valid
  AND NOT (coalesce(s.extracted, false) AND EXISTS { (i)-[:DERIVED_FROM]->(turn) WHERE turn.id IN $shown })
WITH i, s ORDER BY i.at DESC, i.seq DESC LIMIT $limit
RETURN {
// @include items/_fields
} AS row
