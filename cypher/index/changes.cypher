// What the index must learn from the revisions after $cursor, as it stood at $revision. One revision
// can hold a whole import, so this comes in pages.
UNWIND range($cursor + 1, $revision) AS revision
MATCH (c:Change {uid: $prefix + toString(revision)}) USING INDEX SEEK c:Change(uid)
WITH c, c.added + coalesce(c.reformed, []) AS whole
UNWIND whole + c.redated + coalesce(c.erased, []) AS id
WITH id, max(id IN whole) AS whole
ORDER BY id SKIP $skip LIMIT $limit
OPTIONAL MATCH (i:Item {uid: $prefix + id})-[held:HAS_STATE]->(s) USING INDEX SEEK i:Item(uid)
WHERE held.since <= $revision < held.until
RETURN {
  item: CASE WHEN whole
             THEN i {.kind, .text, .path, .predicate, .scope, .at, .speaker, .thread, .position, .previous,
                     .constraint_of, .summary, .title, .place, .templated, .origin, tags: s.tags,
                     variant_set: s.variant_set} END,
  id: id, erased: i IS NULL, listed: i.shelf IS NOT NULL, extracted: s.extracted, since: i.revision, changed: held.since,
  retired: s.retired_at IS NOT NULL, valid_from: s.valid_from, valid_to: s.valid_to
} AS row
