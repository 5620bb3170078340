// A small tenant has no tag nodes, so its records of that table are read through.
CALL () {
  UNWIND $prefixes AS prefix
  MATCH (t:GraphmemTag)
  USING INDEX SEEK t:GraphmemTag(key)
  WHERE t.key STARTS WITH prefix
  WITH DISTINCT t.record AS key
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
  WITH r WHERE any(tag IN r.tags WHERE left(tag, size($prefixes[0])) IN $prefixes)
  RETURN r
}
RETURN collect(r.json) AS records
