// Closes the record up to $time. It waits for a write in progress, and later ones are recorded after
// $time, so a read as of that time never changes its answer. It takes no revision.
MATCH (p:Project {name: $project})
SET p.sealed = CASE WHEN p.sealed < $time THEN $time ELSE p.sealed END
RETURN p.revision AS row
