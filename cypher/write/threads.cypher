// Where each conversation has got to.
UNWIND $uids AS uid
MATCH (t:Thread {uid: uid}) USING INDEX SEEK t:Thread(uid)
RETURN properties(t) AS row
