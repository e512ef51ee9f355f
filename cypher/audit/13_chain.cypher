// The chain of checkpoints
// The newest 200 links, and whether each names the hash before it. Only `doxa check` works the hashes out again.
MATCH (c:Change) WHERE c.project = $project AND c.at > 0
WITH c ORDER BY c.project DESC, c.at DESC LIMIT 200
OPTIONAL MATCH (before:Change {uid: $project + '/' + toString(c.revision - 1)})
RETURN c.revision AS revision, c.hash AS hash, coalesce(c.previous_hash = before.hash, c.revision = 1) AS follows,
       NOT EXISTS { (c)-[:SEALED_BY]->() } AS erased
ORDER BY revision DESC
