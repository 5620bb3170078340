// What the owner did in a period, in the order it happened rather than the order it was told.
// Parameters: {"since": "2023-01-01", "until": "2024-01-01"}
MATCH (e:Event)-[i:INVOLVES]->(:Entity {user_id: $user_id, id: 'me'})
WHERE i.role = 'subject' AND e.status = 'happened' AND e.precision IS NOT NULL
  AND e.valid_from >= $since AND e.valid_from < $until
RETURN e.text AS event, e.valid_from AS at, e.precision AS precision, e.said_at AS told
ORDER BY at, event
