// Up to $limit links of each kind of each item, as [type, origin, target, path or conflict]. A dependency on a
// path leads to its winner. The links that Doxa draws between similar claims are left out.
UNWIND $ids AS id
MATCH (i:Item {uid: $prefix + id}) USING INDEX SEEK i:Item(uid)
CALL (i) {
  MATCH (i)-[e:DEPENDS_ON|SUPERSEDES|CITES|SYNTHESIZED_FROM|OBSERVED_IN|PROMOTED_FROM|DERIVED_FROM|SUPPORTS|ELABORATES|CAUSES|PREVENTS]->(other:Item)
  WHERE e.since <= $revision < e.until
  RETURN type(e) AS type, i AS origin, other AS target, null AS via LIMIT $limit
  UNION
  MATCH (i)<-[e:SUPERSEDES|CITES|SYNTHESIZED_FROM|OBSERVED_IN|PROMOTED_FROM|DERIVED_FROM|SUPPORTS|ELABORATES|CAUSES|PREVENTS]-(other)
  WHERE e.since <= $revision < e.until AND ($scopes IS NULL OR other.scope IN $scopes)
  RETURN type(e) AS type, other AS origin, i AS target, null AS via LIMIT $limit
  UNION
  MATCH (i)<-[e:DEPENDS_ON]-(other)
  WHERE e.since <= $revision < e.until AND ($scopes IS NULL OR other.scope IN $scopes)
  RETURN type(e) AS type, other AS origin, i AS target, null AS via LIMIT $limit
  UNION
  MATCH (i)-[e:DEPENDS_ON]->(place:Path)-[won:WON_BY]->(other)
  WHERE e.since <= $revision < e.until AND won.since <= $revision < won.until
  RETURN type(e) AS type, i AS origin, other AS target, place.path AS via LIMIT $limit
  UNION
  MATCH (i)<-[won:WON_BY]-(place)<-[e:DEPENDS_ON]-(other)
  WHERE e.since <= $revision < e.until AND won.since <= $revision < won.until AND ($scopes IS NULL OR other.scope IN $scopes)
  RETURN type(e) AS type, other AS origin, i AS target, place.path AS via LIMIT $limit
  UNION
  MATCH (i)<-[side:SIDE]-(c)-[its:SIDE]->(other)
  WHERE side.since <= $revision < side.until AND its.since <= $revision < its.until AND other <> i
    AND ($scopes IS NULL OR side.scope IN $scopes)
  RETURN 'CONTRADICTS' AS type, i AS origin, other AS target, c.id AS via LIMIT $limit
}
WITH DISTINCT type, origin, target, via
WHERE all(each IN [origin, target] WHERE each.shelf IS NOT NULL AND each.room IS NULL AND ($scopes IS NULL OR each.scope IN $scopes))
RETURN [type, origin.id, target.id, via] AS row ORDER BY origin.seq DESC, target.seq DESC, type
