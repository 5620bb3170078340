UNWIND $rows AS row
MATCH (source:__SOURCE__ {user_id: $user_id, id: row.source})
USING INDEX SEEK source:__SOURCE__(user_id, id)
WITH row, source
MATCH (target:__TARGET__ {user_id: $user_id, id: row.target})
USING INDEX SEEK target:__TARGET__(user_id, id)
CREATE (source)-[edge:__TYPE__]->(target)
SET edge = row.properties
RETURN collect(edge.id) AS created
