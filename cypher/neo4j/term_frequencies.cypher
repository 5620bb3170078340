OPTIONAL MATCH (tenant:GraphmemTenant {key: $tenant})
CALL (tenant) {
  CALL (tenant) {
    UNWIND $keys AS key
    MATCH (t:GraphmemTerm {key: key})
    USING INDEX SEEK t:GraphmemTerm(key)
    RETURN key, t.passages AS passages
    UNION
    WITH tenant WHERE tenant.small
    MATCH (r:GraphmemRecord)
    USING INDEX SEEK r:GraphmemRecord(key)
    WHERE r.key STARTS WITH $table
    UNWIND [term IN split(r.terms, ' ') WHERE term IN $keys] AS key
    RETURN key, count(DISTINCT r) AS passages
  }
  RETURN collect([key, passages]) AS frequencies
}
CALL () {
  MATCH (p:GraphmemPassage)
  RETURN count(p) AS everyones_passages
}
RETURN tenant.state AS state, frequencies, everyones_passages
