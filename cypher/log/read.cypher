// Wraps every read. The project's revision comes back with the rows, so one round trip also shows
// whether the revision that the read assumed was the newest.
OPTIONAL MATCH (_project:Project {name: $project}) USING INDEX SEEK _project:Project(name)
RETURN coalesce(_project.revision, 0) AS head, COLLECT {
// @query
} AS rows
