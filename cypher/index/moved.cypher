// The projects that have changed since they were last reconciled, with their revisions.
MATCH (p:Project) USING INDEX SEEK p:Project(chores_at)
WHERE p.chores_at > 0
RETURN [p.name, p.revision] AS row
