// Held until the transaction is rolled back: one replica at a time indexes a project into a shared Qdrant.
MERGE (lock:DoxaStore {name: 'index/' + $project})
SET lock.version = 0
RETURN true AS row
