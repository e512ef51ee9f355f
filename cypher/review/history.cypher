// The versions of an item, or the items that were ever at a path. Each comes with its states, its spells as
// the winner, and the states of its conflicts, all by the revision at which they began.
CALL () {
  MATCH (root:Item {uid: $prefix + $id}) USING INDEX SEEK root:Item(uid)
  CALL (root) {
    MATCH (root)-[route:SUPERSEDES*0..]->(i) WHERE all(e IN route WHERE e.since <= $revision < e.until)
    RETURN DISTINCT i LIMIT $limit
    UNION
    MATCH (root)<-[route:SUPERSEDES*]-(i) WHERE all(e IN route WHERE e.since <= $revision < e.until)
    RETURN DISTINCT i LIMIT $limit
  }
  RETURN i
  UNION
  MATCH (place:Path {topic: $topic})<-[:AT]-(i) USING INDEX SEEK place:Path(topic)
  RETURN i
  UNION
  UNWIND $files AS name
  MATCH (i:Item {filed: name}) USING INDEX SEEK i:Item(filed)
  RETURN i
}
WITH i WHERE i.revision <= $revision AND ($scopes IS NULL OR i.scope IN $scopes)
WITH i ORDER BY i.seq DESC LIMIT $limit
RETURN {
  item: properties(i),
  states: COLLECT {
    MATCH (i)-[held:HAS_STATE]->(s) WHERE held.since <= $revision AND held.since < held.until
    RETURN [held.since, properties(s)] ORDER BY held.since DESC LIMIT $limit
  },
  reigns: COLLECT {
    MATCH (i)<-[e:WON_BY]-(own) WHERE e.since <= $revision AND e.since < e.until AND own.pairs = i.pairs
    RETURN [e.since, e.until] ORDER BY e.since DESC LIMIT $limit
  },
  conflicts: COLLECT {
    MATCH (i)<-[side:SIDE]-(c)
    WHERE (side.dispute OR side.role = 'b') AND ($scopes IS NULL OR side.scope IN $scopes)
    WITH DISTINCT c
    MATCH (c)-[held:HAS_STATE]->(s) WHERE held.since <= $revision AND held.since < held.until
    RETURN [held.since, properties(c), properties(s)] ORDER BY held.since DESC, c.seq DESC LIMIT $limit
  }
} AS row
