// Two hops that held at the same time: where the owner's partner worked while they were together.
// Facts that never overlapped make no path.
// Parameters: {"first": "has_partner", "second": "works_at"}
MATCH (:Entity {user_id: $user_id, id: 'me'})-[a:FACT]->(middle:Entity)-[b:FACT]->(last:Entity)
WHERE a.predicate = $first AND b.predicate = $second
WITH middle, last,
     CASE WHEN a.valid_from > b.valid_from THEN a.valid_from ELSE b.valid_from END AS since,
     CASE WHEN b.valid_to IS NULL OR a.valid_to < b.valid_to THEN a.valid_to ELSE b.valid_to END AS until
WHERE until IS NULL OR since < until
RETURN middle.name AS through, last.name AS value, since, until
ORDER BY since, through, value
