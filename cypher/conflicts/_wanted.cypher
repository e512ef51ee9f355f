// Keeps conflict `c` only if both its sides hold at $valid_at.
WHERE $valid_at IS NULL OR NOT EXISTS {
  MATCH (c)-[:SIDE]->(i)
  // @include items/_state
    AND NOT
  // @include items/_valid
}
