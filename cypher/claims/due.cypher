// The claims whose successor has begun, and whose dependents have yet to hear of it.
MATCH (i:Item) USING INDEX SEEK i:Item(due)
WHERE i.due <= $time AND i.project = $project
// @include write/_held
