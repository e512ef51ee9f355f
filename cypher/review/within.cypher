// The items at the paths of a subtree, in any state: first those in open conflict, and then by path.
CALL () {
  MATCH (c:Conflict) USING INDEX SEEK c:Conflict(topic)
  WHERE c.topic >= $topics[0] AND c.topic < $topics[1] AND ($scopes IS NULL OR c.scope IN $scopes)
  MATCH (c)-[side:SIDE]->(i) WHERE side.since <= $revision < side.until
  RETURN i, 0 AS rank LIMIT $limit / 2
  UNION
  MATCH (p:Path) USING INDEX SEEK p:Path(topic)
  WHERE p.topic >= $topics[0] AND p.topic < $topics[1]
  WITH p ORDER BY p.topic
  MATCH (p)<-[at:AT]-(i) WHERE at.since <= $revision < at.until AND ($scopes IS NULL OR i.scope IN $scopes)
  RETURN i, 2 AS rank LIMIT $limit
  UNION
  UNWIND $files AS range
  MATCH (i:Item) USING INDEX SEEK i:Item(filed)
  WHERE i.filed >= range[0] AND i.filed < range[1] AND i.revision <= $revision
    AND (i.path = $path OR i.path STARTS WITH $path + '/')
  RETURN i, 1 AS rank LIMIT $limit
}
RETURN i.id AS row ORDER BY rank, i.path, i.seq
