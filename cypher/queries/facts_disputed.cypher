// The claims about one subject that clash, with nothing said to settle them.
MATCH (s:Entity {user_id: $user_id, id: $subject_id})-[f:FACT]->(o:Entity)
WHERE f.status = 'disputed'
RETURN f.id AS id, s.name AS subject, f.predicate AS predicate, o.name AS object,
       f.valid_from AS valid_from, f.valid_to AS valid_to, f.said_at AS said_at
ORDER BY said_at DESC, id
LIMIT $limit
