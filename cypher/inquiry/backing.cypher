// The facts that a principle rests on, or that a caller has linked to it as support.
MATCH (anchor:Item {uid: $prefix + $id}) USING INDEX SEEK anchor:Item(uid)
CALL (anchor) {
  MATCH (anchor)<-[:SUPPORTS {until: $open}]-(i:Fact) RETURN i
  UNION
  MATCH (anchor)-[:DEPENDS_ON {until: $open}]->(i:Fact) RETURN i
}
// @include write/_held
