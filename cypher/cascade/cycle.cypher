// The first of $targets that already rests on $uid, at any depth and through any active assertion.
MATCH (start:Item|Path {uid: $uid}) USING INDEX SEEK start:Item(uid) USING INDEX SEEK start:Path(uid)
MATCH (start)
// @include cascade/_downstream
* (target)
WITH DISTINCT target
WHERE target.uid IN $targets
RETURN target.uid AS row LIMIT 1
