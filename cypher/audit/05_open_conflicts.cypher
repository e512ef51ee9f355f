// Open conflicts
// The oldest hundred, each with its two sides. A cascading one flags side b, because what it rested on has changed.
// An edge holds now if its `until` is 9007199254740991.
MATCH (c:Conflict) WHERE c.rack = $project + '/conflict' AND c.closed = 0 AND c.seq > 0
WITH c ORDER BY c.seq LIMIT 100
MATCH (c)-[:HAS_STATE {until: 9007199254740991}]->(s)
MATCH (c)-[other:SIDE {role: 'b', until: 9007199254740991}]->(b)
OPTIONAL MATCH (c)-[one:SIDE {role: 'a', until: 9007199254740991}]->(a)
RETURN a, one, c, other, b, s.reason AS reason
