// The index gives the keys in order, so no more than $limit of them are read.
// A small tenant has no tag nodes, so its records of that table are read through.
CALL () {
  MATCH (t:GraphmemTag)
  USING INDEX SEEK t:GraphmemTag(key)
  WHERE t.key >= $start AND t.key < $stop
  WITH t.record AS key ORDER BY t.key __DIRECTION__ LIMIT $limit
  MATCH (r:GraphmemRecord {key: key})
  USING INDEX SEEK r:GraphmemRecord(key)
  RETURN r
  UNION
  MATCH (tenant:GraphmemTenant {key: $tenant})
  WHERE tenant.small
  WITH tenant LIMIT 1
  MATCH (r:GraphmemRecord)
  USING INDEX SEEK r:GraphmemRecord(key)
  WHERE r.key STARTS WITH $table
  UNWIND [tag IN r.tags WHERE $start <= tag < $stop] AS tag
  RETURN r ORDER BY tag __DIRECTION__ LIMIT $limit
}
RETURN collect(r.json) AS records
