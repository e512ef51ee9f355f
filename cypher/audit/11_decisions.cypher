// Decisions
// The newest hundred, with what each cites and what it replaced.
MATCH (d:Item) WHERE d.rack = $project + '/decision' AND d.seq > 0
WITH d ORDER BY d.rack DESC, d.seq DESC LIMIT 100
OPTIONAL MATCH (d)-[e:CITES|SUPERSEDES]->(other)
RETURN d, e, other, d.status AS status
