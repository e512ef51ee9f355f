// The version chain
// All that $id replaced and all that replaced it. Each arrow points from the newer to the older.
// An edge holds now if its `until` is 9007199254740991.
MATCH (root:Item {uid: $project + '/' + $id})-[route:SUPERSEDES*0..]-(version)
WHERE all(e IN route WHERE e.until = 9007199254740991)
WITH DISTINCT version LIMIT 200
OPTIONAL MATCH (version)-[e:SUPERSEDES {until: 9007199254740991}]->(older)
RETURN version, e, older ORDER BY version.seq
