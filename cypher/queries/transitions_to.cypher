// The values that one value took over from.
MATCH (new:Entity {user_id: $user_id, id: $value_id})<-[t:TRANSITION]-(old:Entity)
WHERE t.subject_id = $subject_id AND t.predicate = $predicate
RETURN t.fact_id AS fact_id, old.id AS old_id, old.name AS old_name, new.name AS new_name,
       t.at AS at
ORDER BY at DESC
