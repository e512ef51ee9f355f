MATCH (c:Change {uid: $prefix + toString($past)})
RETURN c.at AS row
