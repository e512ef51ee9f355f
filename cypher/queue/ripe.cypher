// Projects with work that is ready to run, the longest waiting first.
MATCH (t:Task) USING INDEX t:Task(ready)
WHERE t.ready <= $time
WITH t ORDER BY t.ready LIMIT 100
RETURN DISTINCT t.project AS row
