MATCH (r:GraphmemRecord)
USING INDEX SEEK r:GraphmemRecord(key)
WHERE r.key STARTS WITH $prefix
SET r:GraphmemIndexed
