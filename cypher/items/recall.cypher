// Checks the index's hits against the graph, and adds what belief has to say about each.
UNWIND $ids AS id
MATCH (i:Item {uid: $prefix + id})
// @include items/_state
  AND ($scopes IS NULL OR i.scope IN $scopes)
  AND ($history OR s.retired_at IS NULL)
RETURN {
// @include items/_fields
,
  // Most hits are turns from which nothing was drawn.
  belief: CASE WHEN EXISTS { (i)-[:DERIVED_FROM|CONTRADICTS|AT]-() } THEN {
    evidence: [(i)-[e:DERIVED_FROM]->(turn) WHERE e.since <= $revision < e.until AND turn.shelf IS NOT NULL | turn.id],

    // For a turn: the claims drawn from it, and their open conflicts.
    drawn: COLLECT {
      MATCH (i)<-[e:DERIVED_FROM]-(claim)-[h:HAS_STATE]->(its)
      WHERE e.since <= $revision AND h.since <= $revision < h.until AND ($scopes IS NULL OR claim.scope IN $scopes)
      RETURN {
        superseded: (e.until <= $revision AND e.recanted) OR (its.superseded_by IS NOT NULL AND
                    (its.retired_at IS NOT NULL OR its.valid_to <= $valid_at)),
        conflicts: [(claim)<-[side:SIDE]-() WHERE side.since <= $revision < side.until | [side.conflict, side.scope]]
      }
    },

    // What ranks above it: the rivals that prevail, its path's winner and, for a turn, whatever replaced what it said.
    yields_to: COLLECT {
      UNWIND [i] + [(i)<-[e:DERIVED_FROM]-(claim) WHERE e.since <= $revision | claim] AS said
      CALL (i, said) {
        MATCH (said)<-[e:CONTRADICTS]-(rival)
        WHERE e.since <= $revision < e.until AND ($scopes IS NULL OR e.scope IN $scopes)
        RETURN rival
        UNION
        MATCH (said)-[:AT]->()-[e:WON_BY]->(rival)
        WHERE e.since <= $revision < e.until AND rival <> i
        RETURN rival
        UNION
        WITH i, said WHERE said <> i
        MATCH (said)<-[route:SUPERSEDES*]-(rival)
        WHERE all(e IN route WHERE e.since <= $revision < e.until)
        RETURN DISTINCT rival
      }
      MATCH (rival)-[h:HAS_STATE]->(its)
      WHERE h.since <= $revision < h.until AND its.retired_at IS NULL
      // A claim that was only extracted is shown by the last turn that said it.
      RETURN DISTINCT CASE WHEN its.extracted THEN head(COLLECT {
        MATCH (rival)-[e:DERIVED_FROM]->(turn) WHERE e.since <= $revision < e.until
        RETURN turn.id ORDER BY turn.at DESC, turn.seq DESC
      }) ELSE rival.id END
    }
  } END
} AS row
