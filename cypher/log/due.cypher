// The projects in which a value dated ahead has now begun.
MATCH (i:Item)
USING INDEX SEEK i:Item(due)
WHERE i.due <= $time
RETURN collect(DISTINCT i.project) AS row
