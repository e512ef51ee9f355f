// After $tries failures a task leaves its lane, and stays as a dead letter.
UNWIND $uids AS uid
MATCH (t:Task {uid: uid})
SET t.failures = t.failures + 1, t.error = $error
SET t += CASE WHEN t.failures < $tries THEN {ready: $time} ELSE {ready: null, lane: null} END
