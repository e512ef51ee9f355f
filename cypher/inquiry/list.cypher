// One page of runs, newest first, without their results.
UNWIND $shelves AS shelf
CALL (shelf) {
  MATCH (r:Record) USING INDEX SEEK r:Record(shelf, seq)
  WHERE r.shelf = shelf AND r.seq < $before
  RETURN r ORDER BY r.shelf DESC, r.seq DESC LIMIT $limit
}
RETURN r {.seq, .outline} AS row ORDER BY r.seq DESC LIMIT $limit
