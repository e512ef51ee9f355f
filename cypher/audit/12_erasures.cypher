// Erasures
// Their receipts, newest first. A receipt holds ids and counts, and never content.
MATCH (r:Record:ErasureEvent) WHERE r.uid STARTS WITH $project + '/era_'
RETURN r.id AS id, datetime({epochMillis: r.seq / 1000}) AS at, r.json AS receipt
ORDER BY r.seq DESC LIMIT 200
