// Stores a run, or a set of principles, unless another call has done so since $turn or an erasure has deleted it.
MATCH (r:Record {uid: $prefix + $id}) USING INDEX SEEK r:Record(uid)
// Setting a property takes the lock.
SET r.saving = true
REMOVE r.saving
WITH r WHERE r.turn = $turn
SET r += $properties, r.turn = $turn + 1
RETURN count(r) AS row
