// Keeps the items that a listing asks for. Facts are shelved with the claims that they once were.
// @include items/_state
  AND ($statuses IS NULL OR
// @include items/_status
    IN $statuses)
  AND (i.kind <> 'claim' OR NOT $facts_only OR s.promoted_via IS NOT NULL)
  AND
// @include items/_valid
