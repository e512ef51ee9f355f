MATCH (c:Change {uid: $prefix + toString($past)}) USING INDEX SEEK c:Change(uid)
RETURN c.at AS row
