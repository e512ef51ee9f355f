// Closes the record up to $time. It waits for a write in progress, and later ones are recorded after
// $time, so a read as of that time never changes its answer. It takes no revision.
MATCH (p:Project {name: $project}) USING INDEX SEEK p:Project(name)
// @include log/_lock
SET p.sealed = CASE WHEN head.sealed < $time THEN $time ELSE head.sealed END
RETURN head.revision AS row
