// Whether state `s` holds at $valid_at, if one is asked for.
($valid_at IS NULL OR (coalesce(s.valid_from <= $valid_at, true) AND coalesce($valid_at < s.valid_to, true)))
