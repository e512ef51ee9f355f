WHERE i.room IS NULL AND EXISTS {
  // @include items/_state
    AND s.quarantined IS NULL AND (NOT $facts_only OR i.kind <> 'claim' OR s.promoted_via IS NOT NULL) AND 'active' =
  // @include items/_status
    AND
  // @include items/_valid
}
