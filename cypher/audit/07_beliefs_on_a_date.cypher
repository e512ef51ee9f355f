// Beliefs on a date
// The newest 500 statements that stood at $date: a date, which means its start in UTC, or a time.
WITH datetime($date) AS then
WITH then.epochSeconds * 1000000 + then.microsecond AS moment
MATCH (c:Change) WHERE c.project = $project AND c.at <= moment
WITH moment, c.revision AS revision ORDER BY c.project DESC, c.at DESC LIMIT 1
UNWIND ['belief', 'commitment', 'pattern', 'assertion', 'claim', 'decision'] AS kind
CALL (kind, moment, revision) {
  MATCH (i:Item) WHERE i.rack = $project + '/' + kind AND i.seq < (revision + 1) * 16777216
  WITH i ORDER BY i.rack DESC, i.seq DESC
  MATCH (i)-[held:HAS_STATE]->(s)
  WHERE held.since <= revision < held.until AND s.status = 'active' AND s.quarantined IS NULL
    AND NOT coalesce(s.superseded_by IS NOT NULL AND s.valid_to <= moment, false)
  RETURN i, s LIMIT 500
}
RETURN i.id AS id, CASE WHEN s.promoted_via IS NULL THEN kind ELSE 'fact' END AS kind, i.path AS path, i.text AS text,
       s.health AS health, s.confidence AS confidence, i.pairs AS scope
ORDER BY i.seq DESC LIMIT 500
