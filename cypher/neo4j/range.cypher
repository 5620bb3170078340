// The index gives the keys in order, so no more than $limit of them are read.
MATCH (t:GraphmemTag)
USING INDEX SEEK t:GraphmemTag(key)
WHERE t.key >= $start AND t.key < $stop
WITH t.record AS key ORDER BY t.key __DIRECTION__ LIMIT $limit
MATCH (r:GraphmemRecord {key: key})
USING INDEX SEEK r:GraphmemRecord(key)
RETURN collect(r.json) AS records
