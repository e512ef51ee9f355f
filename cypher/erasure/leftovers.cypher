// Deletes some of what a scope leaves behind when its items are gone, and says how much that was.
CALL () {
  UNWIND $scopes AS scope
  CALL (scope) {
    MATCH (n:Conflict) USING INDEX SEEK n:Conflict(shelf, seq) WHERE n.shelf = $prefix + scope + '/conflict' AND n.seq > 0 RETURN n
    UNION ALL
    MATCH (n:LogEntry) USING INDEX SEEK n:LogEntry(shelf, seq) WHERE n.shelf = $prefix + scope + '/log' AND n.seq > 0 RETURN n
    UNION ALL
    MATCH (r:Record) USING INDEX SEEK r:Record(shelf, seq) WHERE r.shelf = $prefix + scope + '/QueryContext' AND r.seq > 0
    UNWIND coalesce(r.twins, []) + r.uid AS uid
    MATCH (n:Record {uid: uid}) USING INDEX SEEK n:Record(uid)
    RETURN n
    UNION ALL
    UNWIND ['/Run', '/PrincipleSet'] AS label
    MATCH (n:Record) USING INDEX SEEK n:Record(shelf, seq) WHERE n.shelf = $prefix + scope + label AND n.seq > 0 RETURN n
    UNION ALL
    MATCH (n:Path) USING INDEX SEEK n:Path(uid) WHERE n.uid STARTS WITH $prefix + scope + '/' RETURN n
    UNION ALL
    MATCH (n:Registered) USING INDEX SEEK n:Registered(uid) WHERE n.uid STARTS WITH $prefix + 'entity/' + scope RETURN n
  }
  RETURN n
  UNION ALL
  MATCH (n:Registered {uid: $agent}) USING INDEX SEEK n:Registered(uid) WHERE NOT EXISTS { (n)--() }
  RETURN n
  UNION ALL
  // Last, as an erasure that is resumed finds the narrower scopes by them.
  UNWIND $scopes AS scope
  MATCH (n:Scope {digest: scope}) USING INDEX SEEK n:Scope(digest) WHERE n.project = $project AND $last
  RETURN n
}
WITH DISTINCT n LIMIT $limit
FOREACH (state IN [(n)-[:HAS_STATE]->(s) | s] | DETACH DELETE state)
DETACH DELETE n
RETURN count(*) AS row
