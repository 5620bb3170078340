MATCH (n:__LABEL__ {user_id: $user_id})
RETURN count(n) AS count
