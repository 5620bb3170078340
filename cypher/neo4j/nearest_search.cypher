CYPHER 25
// From Neo4j 2026.04, which deprecates the procedure that nearest_indexed.cypher calls.
MATCH (node:GraphmemIndexed)
  SEARCH node IN (VECTOR INDEX graphmem_vectors FOR $vector LIMIT $candidates) SCORE AS score
WITH node.key AS key, score WHERE key STARTS WITH $prefix
WITH key, score ORDER BY score DESC, key LIMIT $limit
RETURN collect([key, score]) AS hits
