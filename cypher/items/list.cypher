// One page of items, oldest first. A shelf holds one kind in one scope, a rack one kind in every scope.
// Each is read in index order and only as far as the page needs.
CALL () {
  UNWIND $shelves AS shelf
  CALL (shelf) {
    MATCH (i:Item) USING INDEX i:Item(shelf, seq)
    WHERE i.shelf = shelf AND $after < i.seq < ($revision + 1) * $step
    WITH i ORDER BY i.shelf, i.seq
    // @include items/_wanted
    RETURN i, s LIMIT $limit
  }
  RETURN i, s
  UNION ALL
  UNWIND $racks AS rack
  CALL (rack) {
    MATCH (i:Item) USING INDEX i:Item(rack, seq)
    WHERE i.rack = rack AND $after < i.seq < ($revision + 1) * $step
    WITH i ORDER BY i.rack, i.seq
    // @include items/_wanted
    RETURN i, s LIMIT $limit
  }
  RETURN i, s
}
WITH i, s ORDER BY i.seq LIMIT $limit
RETURN {
// @include items/_fields
} AS row
