// Item `i`, with its author and its sources.
// @include items/_state
OPTIONAL MATCH (made:Change {uid: $prefix + toString(i.revision)}) USING INDEX SEEK made:Change(uid)
RETURN {
// @include items/_fields
,
  author: made.author, token: made.token,
  wins: EXISTS { (i)<-[e:WON_BY]-() WHERE e.since <= $revision < e.until },
  testimony: COLLECT {
    MATCH (i)-[e:DERIVED_FROM]->(said) WHERE e.since <= $revision < e.until AND e.source IS NOT NULL
    RETURN [properties(e), left(said.text, 201)] LIMIT 20
  }
} AS row
