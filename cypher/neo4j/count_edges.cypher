MATCH (:__SOURCE__ {user_id: $user_id})-[edge:__TYPE__]->()
RETURN count(edge) AS count
