CALL () {
  // @include conflicts/_open
}
MATCH (c)-[held:HAS_STATE]->(s)
WHERE held.since <= $revision < held.until AND s.resolved_at IS NULL
RETURN count(*) AS row
