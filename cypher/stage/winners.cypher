// For each scope's node of a path: who won when the cascade last looked, and who wins now.
CALL () {
  UNWIND $paths AS uid MATCH (p:Path {uid: uid}) USING INDEX SEEK p:Path(uid) RETURN p
  UNION
  MATCH (p:Path {topic: $topic}) USING INDEX SEEK p:Path(topic) RETURN p
}
RETURN {
  path: p.path,
  pairs: p.pairs,
  relied_on: EXISTS { (p)<-[:DEPENDS_ON {until: $open}]-() },
  before: head(COLLECT {
    MATCH (p)-[:WON_BY {until: $open}]->(i)
    // @include write/_held
  }),
  now: head(COLLECT {
    WITH p.sees AS paths
    // @include stage/_ranked
    LIMIT 1
    WITH i
    // @include write/_held
  })
} AS row
