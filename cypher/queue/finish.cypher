// Removes these tasks, in the transaction that stores their results, and says how many were still there.
UNWIND $uids AS uid
MATCH (t:Task {uid: uid}) USING INDEX SEEK t:Task(uid)
DELETE t
RETURN count(*) AS row
