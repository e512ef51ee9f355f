// Applies a plan. Nothing that a read relies on changes in place, except that a range of revisions
// may end at one that no read has pinned yet. A plan made without the lock is applied, and a row returned,
// only if the project is as it $assumed.
MATCH (p:Project {name: $project}) USING INDEX SEEK p:Project(name)
// @include log/_lock
WITH p AS project, head WHERE $assumed IS NULL OR (
  head.revision = $assumed.revision AND head.sealed < $assumed.first_at
  AND coalesce(head.importing = $assumed.importing, $assumed.importing IS NULL) AND NOT EXISTS {
    UNWIND $assumed.keys AS key MATCH (c:Change {key_digest: key}) USING INDEX SEEK c:Change(key_digest) RETURN c
  })
CALL () {
  UNWIND $items AS row
  CREATE (i:Item:$(row.label))
  SET i = row.properties
}
CALL () {
  UNWIND $conflicts AS row
  CREATE (c:Conflict)
  SET c = row
}
CALL () {
  UNWIND $paths AS row
  MERGE (p:Path {uid: row.uid})
    ON CREATE SET p = row
}
CALL () {
  UNWIND $replaced AS row
  MATCH (anchor:Item|Conflict {uid: row.uid})-[held:HAS_STATE {until: $open}]->() USING INDEX SEEK anchor:Item(uid) USING INDEX SEEK anchor:Conflict(uid)
  SET held.until = row.until
}
CALL () {
  UNWIND $states AS row
  MATCH (n:Item|Conflict {uid: row.uid}) USING INDEX SEEK n:Item(uid) USING INDEX SEEK n:Conflict(uid)
  CREATE (n)-[:HAS_STATE {since: row.since, until: row.until}]->(s:State)
  SET s = row.state, n += row.present
  FOREACH (_ IN CASE WHEN row.state.promoted_via IS NULL THEN [] ELSE [1] END | SET n:Fact)
  FOREACH (_ IN CASE WHEN row.state.promoted_via IS NULL THEN [1] ELSE [] END | REMOVE n:Fact)
  // For the colours in Neo4j Browser.
  FOREACH (_ IN CASE WHEN n.status IN ['superseded', 'retracted'] THEN [1] ELSE [] END | SET n:Retired)
  FOREACH (_ IN CASE WHEN n.status = 'active' THEN [1] ELSE [] END | REMOVE n:Retired)
}
CALL () {
  UNWIND $edits AS row
  // @include write/_ends
  // As a route, because in an empty store Neo4j would plan a plain edge as a scan of all edges.
  MATCH (origin)-[route*0..1]->(target)
  WITH row, route[0] AS e
  WHERE e.until = $open AND type(e) = row.type AND coalesce(e.source, '') = row.tag
  SET e += row.properties
}
CALL () {
  UNWIND $edges AS row
  // @include write/_ends
  CREATE (origin)-[e:$(row.type)]->(target)
  SET e = row.properties
}
CALL () {
  UNWIND $scopes AS row
  MERGE (s:Scope {uid: row.uid})
    ON CREATE SET s = row
}
CALL () {
  UNWIND $threads AS row
  MERGE (t:Thread {uid: row.uid})
  SET t = row
}
CALL () {
  UNWIND $registered AS row
  MERGE (r:Registered {uid: row.uid})
    ON CREATE SET r += row.fresh
  SET r:$(row.label), r += row.properties
}
CALL () {
  UNWIND $ties AS row
  MATCH (origin:Item {uid: row.origin}) USING INDEX SEEK origin:Item(uid)
  WITH row, origin SKIP 0
  MATCH (target:Registered {uid: row.target}) USING INDEX SEEK target:Registered(uid)
  CREATE (origin)-[:$(row.type) {since: 0, until: $open}]->(target)
}
CALL () {
  UNWIND $tasks AS row
  MERGE (t:Task {uid: row.uid})
  SET t = row
}
CALL () {
  UNWIND $events AS row
  CREATE (e:LogEntry)
  SET e = row
  FOREACH (_ IN CASE WHEN row.calibration THEN [1] ELSE [] END | SET e:CalibrationEvent)
}
CALL () {
  UNWIND $setups AS row
  CREATE (s:Setup)
  SET s = row
}
CALL () {
  UNWIND $changes AS row
  CREATE (c:Change)-[:SEALED_BY]->(:Checkpoint {payload: row.payload})
  SET c = row.properties
}
SET project += $head, project.chores_at = coalesce(head.chores_at, $chores_at)
RETURN true AS row
