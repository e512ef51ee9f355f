// The cascade. An item with an open cascading conflict has that conflict's effect as its health. Any
// other is challenged while something that it rests on, at any depth, is unhealthy, and otherwise live.
// Only the region downstream of $seeds can have changed. DISTINCT makes each walk visit a node once.
UNWIND $seeds AS uid
MATCH (seed:Item|Path {uid: uid}) USING INDEX SEEK seed:Item(uid) USING INDEX SEEK seed:Path(uid)
MATCH (seed)<-[route:DEPENDS_ON|WON_BY*0..]-(i)
WHERE all(e IN route WHERE e.until = $open)
WITH collect(DISTINCT i) AS region
WITH region, COLLECT {
  UNWIND region AS root
  WITH root
  WHERE EXISTS { (root)<-[side:SIDE {until: $open}]-() WHERE side.effect IS NOT NULL }
     OR EXISTS {
       (root)-[:DEPENDS_ON|WON_BY {until: $open}]->(above)
       WHERE NOT above IN region AND (
         (above.status = 'active' AND above.health <> 'live')
         OR EXISTS { (above)-[:WON_BY {until: $open}]->(winner) WHERE winner.health <> 'live' })
     }
  MATCH (root)<-[route:DEPENDS_ON|WON_BY*0..]-(i)
  WHERE all(e IN route WHERE e.until = $open)
  RETURN DISTINCT i
} AS tainted
UNWIND region AS i
WITH i, i IN tainted AS unhealthy
WHERE i.status = 'active'
WITH i, CASE WHEN NOT unhealthy THEN 'live'
             WHEN EXISTS { (i)<-[:SIDE {until: $open, effect: 'orphaned'}]-() } THEN 'orphaned'
             ELSE 'challenged' END AS health
WHERE health <> i.health
MATCH (i)-[held:HAS_STATE {until: $open}]->(before)
SET held.until = $revision, i.health = health
CREATE (i)-[:HAS_STATE {since: $revision, until: $open}]->(after:State)
SET after = properties(before), after.health = health
RETURN collect([i.id, health, i.scope]) AS row
