// How many items there are of each kind, counted no further than $depth on a shelf or rack.
// @include items/_newest
WITH i.kind AS kind, count(*) AS number
RETURN [kind, number] AS row
