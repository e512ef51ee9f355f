// What depends on this?
// All that rests on $id now, at any depth: what would be flagged if it fell.
// An edge holds now if its `until` is 9007199254740991.
MATCH (root:Item {uid: $project + '/' + $id})<-[route:DEPENDS_ON|WON_BY*0..]-(n)
WHERE all(e IN route WHERE e.until = 9007199254740991)
WITH DISTINCT n LIMIT 200
OPTIONAL MATCH (n)<-[e:DEPENDS_ON|WON_BY {until: 9007199254740991}]-(dependent)
RETURN n, e, dependent
