UNWIND $ids AS id
MATCH (n:__LABEL__ {user_id: $user_id, id: id})
USING INDEX SEEK n:__LABEL__(user_id, id)
DETACH DELETE n
