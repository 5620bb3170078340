// The dated events of an entity that overlap the time from $start to $stop.
MATCH (:Entity {user_id: $user_id, id: $entity_id})<-[:INVOLVES]-(e:Event)
WHERE e.precision IS NOT NULL AND e.valid_from <= $stop AND e.valid_to > $start
RETURN DISTINCT e.id AS id, e.text AS text, e.status AS status, e.valid_from AS valid_from,
       e.valid_to AS valid_to
ORDER BY valid_from DESC, id
LIMIT $limit
