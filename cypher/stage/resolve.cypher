WITH $paths AS paths
// @include stage/_ranked
LIMIT $limit
RETURN {
// @include items/_fields
} AS row
