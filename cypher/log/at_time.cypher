// The last revision recorded at or before $time.
MATCH (c:Change)
USING INDEX SEEK c:Change(project, at)
WHERE c.project = $project AND c.at <= $time AND c.revision <= $revision
RETURN c.revision AS row
ORDER BY c.project DESC, c.at DESC
LIMIT 1
