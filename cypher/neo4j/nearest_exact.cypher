MATCH (r:GraphmemRecord)
USING INDEX SEEK r:GraphmemRecord(key)
WHERE r.key STARTS WITH $prefix
WITH r WHERE r.dimensions = size($vector) // another embedder's cannot be compared
WITH r.key AS key, vector.similarity.cosine(r.vector, $vector) AS score
WHERE score IS NOT NULL
WITH key, score ORDER BY score DESC, key LIMIT $limit
RETURN collect([key, score]) AS hits
