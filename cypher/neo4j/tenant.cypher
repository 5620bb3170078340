MATCH (t:GraphmemTenant {key: $key})
USING INDEX SEEK t:GraphmemTenant(key)
RETURN t.state AS state
