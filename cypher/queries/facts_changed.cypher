// Reads only entities and facts.
// The facts that began or ended from $since to $until.
MATCH (:Entity)-[f:FACT {user_id: $user_id}]->(:Entity)
WHERE (f.valid_from >= $since AND f.valid_from < $until)
   OR (f.valid_to >= $since AND f.valid_to < $until)
RETURN f.id AS id
LIMIT $limit
