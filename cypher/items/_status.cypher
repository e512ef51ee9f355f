// The status in state `s`. A value reads as superseded from the moment that its successor begins.
// A write passes no $moment, and so sees only what has been recorded.
CASE WHEN s.status = 'active' AND s.superseded_by IS NOT NULL AND s.valid_to <= $moment
     THEN 'superseded' ELSE s.status END
