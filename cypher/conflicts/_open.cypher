// The conflicts that are open, or were closed after $revision. A state at $revision shows which there were then.
UNWIND $shelves AS place
MATCH (c:Conflict) USING INDEX SEEK c:Conflict(shelf, closed, seq) WHERE c.shelf = place AND c.closed = 0 AND c.seq > 0
RETURN c
UNION
UNWIND $racks AS place
MATCH (c:Conflict) USING INDEX SEEK c:Conflict(rack, closed, seq) WHERE c.rack = place AND c.closed = 0 AND c.seq > 0
RETURN c
UNION
UNWIND $shelves AS place
MATCH (c:Conflict) USING INDEX SEEK c:Conflict(shelf, closed, seq) WHERE c.shelf = place AND c.closed > $revision AND c.seq > 0
RETURN c
UNION
UNWIND $racks AS place
MATCH (c:Conflict) USING INDEX SEEK c:Conflict(rack, closed, seq) WHERE c.rack = place AND c.closed > $revision AND c.seq > 0
RETURN c
