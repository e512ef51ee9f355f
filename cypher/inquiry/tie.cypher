// Joins a record to items whose words it may hold, so that erasing one of those deletes it. Counts those found.
MATCH (r:Record {uid: $prefix + $id}) USING INDEX SEEK r:Record(uid)
UNWIND $ids AS id
MATCH (i:Item {uid: $prefix + id}) USING INDEX SEEK i:Item(uid)
CREATE (r)-[:RETRIEVED]->(i)
SET r.tied = true
RETURN count(i) AS row
