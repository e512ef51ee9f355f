// One page of the conflicts that were open at $revision: those still open (`closed` is 0),
// then those closed since. In that order, one that closes during the read is still found.
CALL () {
  UNWIND $shelves AS place
  CALL (place) {
    MATCH (c:Conflict) USING INDEX SEEK c:Conflict(shelf, closed, seq)
    WHERE c.shelf = place AND c.closed = 0 AND c.seq > $after
    WITH c ORDER BY c.shelf, c.closed, c.seq
    // @include conflicts/_wanted
    RETURN c LIMIT $limit
  }
  RETURN c
  UNION
  UNWIND $racks AS place
  CALL (place) {
    MATCH (c:Conflict) USING INDEX SEEK c:Conflict(rack, closed, seq)
    WHERE c.rack = place AND c.closed = 0 AND c.seq > $after
    WITH c ORDER BY c.rack, c.closed, c.seq
    // @include conflicts/_wanted
    RETURN c LIMIT $limit
  }
  RETURN c
  UNION
  UNWIND $shelves AS place
  CALL (place) {
    MATCH (c:Conflict) USING INDEX SEEK c:Conflict(shelf, closed, seq)
    WHERE c.shelf = place AND c.closed > $revision AND c.seq > $after
    WITH c ORDER BY c.seq
    // @include conflicts/_wanted
    RETURN c LIMIT $limit
  }
  RETURN c
  UNION
  UNWIND $racks AS place
  CALL (place) {
    MATCH (c:Conflict) USING INDEX SEEK c:Conflict(rack, closed, seq)
    WHERE c.rack = place AND c.closed > $revision AND c.seq > $after
    WITH c ORDER BY c.seq
    // @include conflicts/_wanted
    RETURN c LIMIT $limit
  }
  RETURN c
}
WITH c ORDER BY c.seq LIMIT $limit
// @include conflicts/_row
