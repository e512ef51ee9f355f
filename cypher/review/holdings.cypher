// These items, with their authors, their sources and the words of what they rest on.
UNWIND $ids AS id
MATCH (i:Item {uid: $prefix + id}) USING INDEX SEEK i:Item(uid)
// @include items/_state
OPTIONAL MATCH (made:Change {uid: $prefix + toString(i.revision)}) USING INDEX SEEK made:Change(uid)
RETURN {
// @include items/_fields
,
  author: made.author, token: made.token,
  wins: EXISTS { (i)<-[e:WON_BY]-() WHERE e.since <= $revision < e.until },
  grounds: COLLECT {
    MATCH (i)-[e:DEPENDS_ON|CITES]->(ground:Item) WHERE e.since <= $revision AND ground.room IS NULL
    RETURN [ground.id, left(ground.text, 201)] LIMIT 20
  },
  testimony: COLLECT {
    MATCH (i)-[e:DERIVED_FROM]->(said) WHERE e.since <= $revision < e.until AND e.source IS NOT NULL
    RETURN [properties(e), left(said.text, 201)] LIMIT 20
  }
} AS row
