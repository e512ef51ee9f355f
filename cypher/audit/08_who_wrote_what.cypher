// Who wrote what
// The newest 200 writes. A caller chooses its author's name, so only the token is proof. Background work has none.
MATCH (c:Change) WHERE c.project = $project AND c.at > 0
WITH c ORDER BY c.project DESC, c.at DESC LIMIT 200
OPTIONAL MATCH (i:Item {uid: c.about})
RETURN c.revision AS revision, datetime({epochMillis: c.at / 1000}) AS at, c.author AS author, c.token AS token,
       c.verb AS verb, c.id AS id, left(i.text, 200) AS text
ORDER BY revision DESC
