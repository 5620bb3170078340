OPTIONAL MATCH (tenant:GraphmemTenant {key: $tenant})
CALL () {
  MATCH (p:GraphmemIndexed)
  RETURN count(p) AS indexed
}
RETURN tenant.state AS state, indexed
