// Keeps conflict `c` only if both its sides hold at $valid_at.
WHERE $valid_at IS NULL OR NOT EXISTS {
  MATCH (c)-[then:HAS_STATE]->(sides), (c)-[:SIDE]->(i)
  WHERE then.since <= $revision < then.until AND i.id IN [sides.a, sides.b]
  // @include items/_state
    AND NOT
  // @include items/_valid
}
