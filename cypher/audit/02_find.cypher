// Find an item
// The newest items whose text holds $words, in any case. Set $id to one of these. It reads the project's items.
MATCH (i:Item)
WHERE i.uid STARTS WITH $project + '/' AND i.shelf IS NOT NULL AND toLower(i.text) CONTAINS toLower($words)
RETURN i.id AS id, i.kind AS kind, i.status AS status, i.health AS health, i.pairs AS scope, left(i.text, 200) AS text
ORDER BY i.seq DESC LIMIT 100
