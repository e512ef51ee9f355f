// Writing to project `p` takes its lock, which serialises its writes until the transaction ends.
// properties() reads afresh; a property named in the query may be cached from before the wait.
SET p.locked = true
WITH p, properties(p) AS head
