// Projects
// Every project, with its newest revision. Set $project to one of these names.
MATCH (p:Project) WHERE p.revision > 0
RETURN p.name AS project, p.revision AS revision, datetime({epochMillis: p.at / 1000}) AS changed
ORDER BY project
