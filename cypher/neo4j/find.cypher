UNWIND $prefixes AS prefix
MATCH (t:GraphmemTag)
USING INDEX SEEK t:GraphmemTag(key)
WHERE t.key STARTS WITH prefix
WITH DISTINCT t.record AS key
MATCH (r:GraphmemRecord {key: key})
USING INDEX SEEK r:GraphmemRecord(key)
RETURN collect(r.json) AS records
