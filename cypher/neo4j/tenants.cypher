MATCH (t:GraphmemTenant)
WHERE t.user_id <> ''
RETURN t.user_id AS user_id
