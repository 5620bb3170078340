MATCH (t:GraphmemTenant {key: $key})
USING INDEX SEEK t:GraphmemTenant(key)
SET t.small = $small
