// Writing to the node takes its lock until the transaction ends. It is read only after that.
MERGE (t:GraphmemTenant {key: $key})
ON CREATE SET t.user_id = '', t.small = true
SET t.locked = true
REMOVE t.locked
WITH t
RETURN t.state AS state, coalesce(t.small, false) AS small
