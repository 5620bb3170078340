// Every interval of some predicates of one subject, latest first.
MATCH (s:Entity {user_id: $user_id, id: $subject_id})-[f:FACT]->(o:Entity)
WHERE f.predicate IN $predicates AND f.modality = 'asserted' AND f.status <> 'corrected'
RETURN f.id AS id, s.name AS subject, f.predicate AS predicate, o.name AS object,
       f.valid_from AS valid_from, f.valid_to AS valid_to, f.said_at AS said_at
ORDER BY valid_from DESC, id
LIMIT $limit
