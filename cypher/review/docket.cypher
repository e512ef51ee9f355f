// The conflicts that were open at $revision, as [id, weight], the heaviest first and the deferred last.
// The number of them comes first. For a cascade's flag, only its dependent is at stake.
CALL () {
  // @include conflicts/_open
}
MATCH (c)-[held:HAS_STATE]->(s)
WHERE held.since <= $revision < held.until AND s.resolved_at IS NULL
CALL (c, s) {
  MATCH (c)-[side:SIDE]->(seed)
  WHERE side.since <= $revision < side.until AND (side.dispute OR side.role = 'b')
  MATCH (seed)<-[route:DEPENDS_ON|WON_BY*0..]-(i)
  WHERE all(e IN route WHERE e.since <= $revision < e.until)
  WITH DISTINCT i WHERE i:Item AND ($scopes IS NULL OR i.scope IN $scopes)
  WITH i LIMIT 1000
  WITH i, COUNT {
    (i)<-[e:CITES]-(decision) WHERE e.since <= $revision < e.until AND ($scopes IS NULL OR decision.scope IN $scopes)
  } + CASE WHEN i:Decision THEN 1 ELSE 0 END AS decisions
  RETURN count(CASE WHEN NOT i.id IN [s.a, s.b] THEN 1 END) + 10 * sum(decisions) AS weight
}
WITH c, weight ORDER BY s.status <> 'active', weight DESC, c.seq
WITH collect([c.id, weight]) AS ranked
RETURN [size(ranked), ranked[..$limit]] AS row
