// Reads only entities and facts.
// The facts that join two entities, either way.
MATCH (:Entity {user_id: $user_id, id: $one})-[f:FACT]-(b:Entity)
WHERE b.id = $other
RETURN f.id AS first, f.id AS second
LIMIT $most
