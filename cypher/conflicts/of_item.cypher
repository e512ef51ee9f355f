// The conflicts that an item has been a side of: the open ones, then the newest.
MATCH (anchor:Item {uid: $prefix + $id})<-[side:SIDE]-(c) USING INDEX SEEK anchor:Item(uid)
WHERE side.since <= $revision AND ($scopes IS NULL OR side.scope IN $scopes)
WITH c, max(side.until) > $revision AS open
WITH c ORDER BY open DESC, c.seq DESC LIMIT $limit
// @include conflicts/_row
