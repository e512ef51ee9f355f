// The newest items that stand, before a `seq`: up to $limit of each shelf and rack.
CALL () {
  UNWIND $shelves AS shelf
  CALL (shelf) {
    MATCH (i:Item) USING INDEX SEEK i:Item(shelf, seq)
    WHERE i.shelf = shelf AND i.seq < $before
    WITH i ORDER BY i.shelf DESC, i.seq DESC LIMIT $depth
    // @include review/_stands
    RETURN i LIMIT $limit
  }
  RETURN i
  UNION ALL
  UNWIND $racks AS rack
  CALL (rack) {
    MATCH (i:Item) USING INDEX SEEK i:Item(rack, seq)
    WHERE i.rack = rack AND i.seq < $before
    WITH i ORDER BY i.rack DESC, i.seq DESC LIMIT $depth
    // @include review/_stands
    RETURN i LIMIT $limit
  }
  RETURN i
}
RETURN [i.id, i.kind, i.seq] AS row ORDER BY i.seq DESC
