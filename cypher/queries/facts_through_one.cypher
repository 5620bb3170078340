// Reads only entities and facts.
// The pairs of facts that join two entities through a third, and held from $since to $until.
MATCH (:Entity {user_id: $user_id, id: $one})-[f:FACT]-(m:Entity)
WHERE f.valid_from < $until AND coalesce(f.valid_to, '9999') > $since
WITH m, f.id AS first
MATCH (m)-[g:FACT]-(b:Entity)
WHERE b.id = $other AND g.valid_from < $until AND coalesce(g.valid_to, '9999') > $since
RETURN first, g.id AS second
LIMIT $most
