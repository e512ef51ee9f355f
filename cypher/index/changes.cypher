// What the index must learn from the revisions after $cursor, as it stood at $revision.
UNWIND range($cursor + 1, $revision) AS revision
MATCH (c:Change {uid: $prefix + toString(revision)})
UNWIND c.added + c.redated AS id
WITH DISTINCT id
MATCH (i:Item {uid: $prefix + id})
WHERE i.shelf IS NOT NULL
// @include items/_state
RETURN {
  item: CASE WHEN i.revision > $cursor
             THEN i {.kind, .text, .path, .predicate, .scope, .at, .speaker, .thread, .position, .previous} END,
  id: id, since: i.revision, changed: held.since,
  retired: s.retired_at IS NOT NULL, valid_from: s.valid_from, valid_to: s.valid_to
} AS row
