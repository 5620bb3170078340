CALL db.index.vector.queryNodes('graphmem_vectors', $candidates, $vector) YIELD node, score
WITH node.key AS key, score WHERE key STARTS WITH $prefix
WITH key, score ORDER BY score DESC, key LIMIT $limit
RETURN collect([key, score]) AS hits
