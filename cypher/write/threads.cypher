// Where each conversation has got to.
UNWIND $uids AS uid
MATCH (t:Thread {uid: uid})
RETURN properties(t) AS row
