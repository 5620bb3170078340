// Reads only entities and facts.
// The facts at some entities that held from $since to $until, and none for an entity with more
// than $most of them.
UNWIND $ids AS id
MATCH (a:Entity {user_id: $user_id, id: id})-[f:FACT]-(:Entity)
WHERE f.valid_from < $until AND coalesce(f.valid_to, '9999') > $since
WITH a, collect(f.id) AS facts
RETURN a.id AS id, CASE WHEN size(facts) <= $most THEN facts END AS facts
