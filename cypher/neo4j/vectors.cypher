UNWIND $keys AS key
MATCH (r:GraphmemRecord {key: key})
USING INDEX SEEK r:GraphmemRecord(key)
RETURN collect([key, r.packed_vector]) AS vectors
