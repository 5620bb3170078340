// The messages behind each of the owner's facts with one predicate.
// Parameters: {"predicate": "lives_in"}
MATCH (:Entity {user_id: $user_id, id: 'me'})-[f:FACT]->(o:Entity)
WHERE f.predicate = $predicate
UNWIND f.message_ids AS message_id
MATCH (m:Message {user_id: $user_id, id: message_id})
RETURN o.name AS value, m.said_at AS said_at, m.content AS words
ORDER BY said_at, value
