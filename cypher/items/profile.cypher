// The newest claims that stand in exactly these scopes.
UNWIND $shelves AS shelf
CALL (shelf) {
  MATCH (i:Item) USING INDEX i:Item(shelf, seq)
  WHERE i.shelf = shelf AND i.seq < $before
  WITH i ORDER BY i.shelf DESC, i.seq DESC LIMIT $limit
  RETURN i
}
// @include items/_state
  AND s.promoted_via IS NOT NULL AND s.retired_at IS NULL AND
// @include items/_valid
RETURN {
// @include items/_fields
} AS row
ORDER BY i.at DESC, i.seq DESC
