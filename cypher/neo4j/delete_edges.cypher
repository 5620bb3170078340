UNWIND $ids AS id
MATCH ()-[edge:__TYPE__ {user_id: $user_id, id: id}]->()
USING INDEX SEEK edge:__TYPE__(user_id, id)
DELETE edge
