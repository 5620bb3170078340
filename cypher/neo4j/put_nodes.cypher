UNWIND $rows AS row
MERGE (n:__LABEL__ {user_id: $user_id, id: row.id})
SET n = row
