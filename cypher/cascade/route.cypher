// Names a cycle that cycle.cypher has found.
MATCH (start:Item|Path {uid: $uid}), (target:Item|Path {uid: $target}) USING INDEX SEEK start:Item(uid) USING INDEX SEEK start:Path(uid) USING INDEX SEEK target:Item(uid) USING INDEX SEEK target:Path(uid)
WITH start, target SKIP 0
MATCH route = ANY SHORTEST (start)
// @include cascade/_downstream
* (target)
RETURN [n IN reverse(nodes(route)) | coalesce(n.path, n.id)] AS row
