MATCH (t:GraphmemTenant {key: $key})
USING INDEX SEEK t:GraphmemTenant(key)
SET t.state = $state, t.user_id = $user_id
