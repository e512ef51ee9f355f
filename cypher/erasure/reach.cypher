// For each item: what is part of it or repeats it, the claims that it sources, and whatever may quote it.
// Its rivals and versions are `near`: their own statements are theirs, but their notes may quote it.
UNWIND $ids AS id
MATCH (i:Item {uid: $prefix + id}) USING INDEX SEEK i:Item(uid)
WITH id, i, COLLECT { MATCH (i)<-[:RETRIEVED]-(run:Run) UNWIND run.made AS made RETURN made } AS found
RETURN {
  id: id,
  parts: [(i)<-[:DERIVED_FROM]-(part:Passage) | part.id]
    + [(i)-[:SUPERSEDES]->(older:Document) | older.id]
    + [(i)-[:DERIVED_FROM]->(said) WHERE said.shelf IS NULL | said.id]
    + [(i)-[:PROMOTED_FROM]->(proposal:ProposedBelief) | proposal.id]
    // What an inquiry drew from it may say anything that it did.
    + [(i)<-[:DERIVED_FROM|DERIVED_FROM_EVIDENCE|PROMOTED_FROM]-(drawn)
       WHERE drawn.origin IS NOT NULL AND drawn.layer IN ['wisdom', 'intelligence'] AND NOT $aged | drawn.id]
    + [(i:ProposedBelief)<-[:SUPERSEDES]-(refined) WHERE refined.origin = i.origin AND NOT $aged | refined.id]
    // So may the key insight of a run that read it, cited or not.
    + [made IN found WHERE made STARTS WITH 'rsn_' AND NOT $aged]
    + [(i)-[:CRYSTALLIZED_FROM]->(guess) | guess.id]
    + [(i)<-[e:CRYSTALLIZED_FROM]-(made) WHERE made.revision = e.since AND NOT $aged | made.id],
  claims: [(i)<-[e:DERIVED_FROM]-(claim) WHERE e.source IS NOT NULL | claim.id],
  quoting: [(i)<-[:DEPENDS_ON|CITES|DERIVED_FROM_EVIDENCE|SYNTHESIZED_FROM|OBSERVED_IN]-(other) | other.id]
    + [(i)-[:SUPPORTS]->(other) | other.id]
    + found
    // A claim that outlives its chain has other sources that say the same.
    + [(i)-[:CRYSTALLIZED_INTO|PROMOTED_FROM]-(other) WHERE NOT other:Claim | other.id]
    + COLLECT { MATCH (i)<-[:WON_BY]-()<-[:DEPENDS_ON]-(other) RETURN DISTINCT other.id }
    + COLLECT {
      MATCH (other:Item {filed: $prefix + 'variant_set/' + i.scope + i.path}) USING INDEX SEEK other:Item(filed)
      RETURN other.id
    },
  near: [(i)<-[:SIDE]-()-[:SIDE]->(other) | other.id] + [(i)-[:SUPERSEDES]-(other) | other.id]
} AS row
