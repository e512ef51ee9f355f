// Why is this believed?
// What $id rests on, down to its sources. A dependency on a path leads on to that path's present winner.
// An edge holds now if its `until` is 9007199254740991.
MATCH (root:Item {uid: $project + '/' + $id})
MATCH (root)-[route:DERIVED_FROM|DEPENDS_ON|CITES|WON_BY|PROMOTED_FROM|DERIVED_FROM_EVIDENCE|CRYSTALLIZED_FROM*0..]->(n)
WHERE all(e IN route WHERE e.until = 9007199254740991 OR startNode(e):Retired)
WITH DISTINCT n LIMIT 200
OPTIONAL MATCH (n)-[e:DERIVED_FROM|DEPENDS_ON|CITES|WON_BY|PROMOTED_FROM|DERIVED_FROM_EVIDENCE|CRYSTALLIZED_FROM]->(ground)
WHERE e.until = 9007199254740991 OR startNode(e):Retired
RETURN n, e, ground
