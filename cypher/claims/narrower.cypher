// The narrower claims to compare a broad one with: those near it in meaning, and the exceptions to what
// it replaced.
MATCH (broad:Item {uid: $prefix + $id}) USING INDEX SEEK broad:Item(uid)
CALL (broad) {
  UNWIND $near AS id
  MATCH (i:Item {uid: $prefix + id}) USING INDEX SEEK i:Item(uid)
  RETURN i
  UNION
  MATCH (broad)-[:SUPERSEDES]->()-[:CONTRADICTS {exception: true}]-(i)
  RETURN i
}
WITH broad, i WHERE i.topic IS NOT NULL AND size(i.pairs) > size(broad.pairs)
  AND all(pair IN broad.pairs WHERE pair IN i.pairs)
// @include write/_held
