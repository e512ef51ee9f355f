// The active items that name this item or path directly.
MATCH (:Item|Path {uid: $uid})<-[:DEPENDS_ON {until: $open}]-(i)
// @include write/_held
