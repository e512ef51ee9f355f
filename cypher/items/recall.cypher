// Checks the index's hits against the graph, and adds what belief has to say about each.
UNWIND $ids AS id
MATCH (i:Item {uid: $prefix + id})
// @include items/_state
  AND ($scopes IS NULL OR i.scope IN $scopes)
  AND ($history OR s.retired_at IS NULL)
  AND
// @include items/_valid
RETURN {
// @include items/_fields
,
  evidence: [(i)-[e:DERIVED_FROM]->(turn) WHERE e.since <= $revision < e.until | turn.id],
  yields_to: [(i)<-[e:CONTRADICTS]-(rival)
              WHERE e.since <= $revision < e.until AND ($scopes IS NULL OR e.scope IN $scopes) | rival.id],
  outdated: EXISTS {
    // A claim drawn from this turn has been superseded, or its source has taken it back.
    MATCH (i)<-[e:DERIVED_FROM]-(claim)-[h:HAS_STATE]->(drawn)
    WHERE e.since <= $revision AND h.since <= $revision < h.until
      AND ($scopes IS NULL OR claim.scope IN $scopes)
      AND ((e.recanted AND e.until <= $revision) OR (drawn.superseded_by IS NOT NULL AND
           (drawn.retired_at IS NOT NULL OR drawn.valid_to <= coalesce($valid_at, $moment))))
  }
} AS row
