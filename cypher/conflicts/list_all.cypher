// One page of every conflict up to $revision, open or not, oldest first.
CALL () {
  UNWIND $shelves AS place
  CALL (place) {
    MATCH (c:Conflict) USING INDEX SEEK c:Conflict(shelf, seq)
    WHERE c.shelf = place AND c.seq > $after
    WITH c ORDER BY c.shelf, c.seq
    // @include conflicts/_wanted
    RETURN c LIMIT $limit
  }
  RETURN c
  UNION
  UNWIND $racks AS place
  CALL (place) {
    MATCH (c:Conflict) USING INDEX SEEK c:Conflict(rack, seq)
    WHERE c.rack = place AND c.seq > $after
    WITH c ORDER BY c.rack, c.seq
    // @include conflicts/_wanted
    RETURN c LIMIT $limit
  }
  RETURN c
}
WITH c ORDER BY c.seq LIMIT $limit
// @include conflicts/_row
