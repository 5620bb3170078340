OPTIONAL MATCH (tenant:GraphmemTenant {key: $tenant})
CALL () {
  UNWIND $keys AS key
  MATCH (t:GraphmemTerm {key: key})
  USING INDEX SEEK t:GraphmemTerm(key)
  RETURN collect([key, t.passages]) AS frequencies
}
CALL () {
  MATCH (p:GraphmemPassage)
  RETURN count(p) AS everyones_passages
}
RETURN tenant.state AS state, frequencies, everyones_passages
