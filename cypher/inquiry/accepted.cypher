// Pairs of ids: a proposed principle, and the one of these beliefs that it became.
UNWIND $ids AS id
MATCH (belief:Item {uid: $prefix + id})-[:PROMOTED_FROM]->(proposal:ProposedBelief) USING INDEX SEEK belief:Item(uid)
RETURN [proposal.id, id] AS row
