// The latest events that an entity had any part in.
MATCH (:Entity {user_id: $user_id, id: $entity_id})<-[:INVOLVES]-(e:Event)
RETURN DISTINCT e.id AS id, e.text AS text, e.status AS status, e.valid_from AS valid_from,
       e.valid_to AS valid_to
ORDER BY valid_from DESC, id
LIMIT $limit
