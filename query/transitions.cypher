// Each change of one of the owner's predicates, oldest first.
// Parameters: {"predicate": "lives_in"}
MATCH (old:Entity {user_id: $user_id})-[t:TRANSITION]->(new:Entity)
WHERE t.subject_id = 'me' AND t.predicate = $predicate
RETURN old.name AS before, new.name AS after, t.at AS at, t.precision AS precision
ORDER BY at
