// Takes the project's lock, which serialises its writes, and finds the keys that were used before.
MERGE (p:Project {name: $project})
  ON CREATE SET p.revision = 0, p.at = 0, p.sealed = 0
SET p.revision = p.revision
RETURN {
  revision: p.revision, at: p.at, sealed: p.sealed,
  used: COLLECT { UNWIND $keys AS key MATCH (c:Change {key_digest: key}) RETURN properties(c) }
} AS row
