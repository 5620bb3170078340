// Reads only entities and facts.
// Each predicate at an entity, and whether it leads away from it.
MATCH (a:Entity {user_id: $user_id, id: $id})-[f:FACT]->(:Entity)
RETURN DISTINCT f.predicate AS predicate, true AS forwards
UNION ALL
MATCH (a:Entity {user_id: $user_id, id: $id})<-[f:FACT]-(:Entity)
RETURN DISTINCT f.predicate AS predicate, false AS forwards
