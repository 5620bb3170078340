MATCH (r:GraphmemRecord)
USING INDEX SEEK r:GraphmemRecord(key)
WHERE r.key >= $start AND r.key < $stop
WITH r ORDER BY r.key LIMIT $limit
RETURN collect(r.json) AS records
