UNWIND $revisions AS revision
MATCH (c:Change {uid: $prefix + toString(revision)}) USING INDEX SEEK c:Change(uid)
RETURN c {.revision, .at, .author, .token} AS row
