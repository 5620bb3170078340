// The events of an entity that have one of some head nouns or verbs.
MATCH (:Entity {user_id: $user_id, id: $entity_id})<-[:INVOLVES]-(e:Event)
WHERE e.head IN $words OR e.verb IN $words
RETURN DISTINCT e.id AS id, e.text AS text, e.status AS status, e.valid_from AS valid_from,
       e.valid_to AS valid_to
ORDER BY valid_from DESC, id
LIMIT $limit
