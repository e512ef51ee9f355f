// The scopes in use that have all the pairs of one of $scopes. A scope has a node for each of its pairs.
UNWIND $scopes AS scope
MATCH (s:Scope {pair: scope.pair})
WHERE all(pair IN scope.pairs WHERE pair IN s.pairs)
RETURN DISTINCT s.digest AS row
