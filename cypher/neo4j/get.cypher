UNWIND $keys AS key
MATCH (r:GraphmemRecord {key: key})
USING INDEX SEEK r:GraphmemRecord(key)
RETURN collect(r.json) AS records
