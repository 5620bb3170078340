// What was true of the owner at one moment. Intervals are half-open, and times compare as text.
// Parameters: {"at": "2022-06-01T00:00:00+00:00"}
MATCH (:Entity {user_id: $user_id, id: 'me'})-[f:FACT]->(o:Entity)
WHERE f.valid_from <= $at AND (f.valid_to IS NULL OR $at < f.valid_to)
RETURN f.predicate AS predicate, o.name AS value
ORDER BY predicate, value
