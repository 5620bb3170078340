CALL () {
  UNWIND $old_tags AS key
  MATCH (t:GraphmemTag {key: key})
  USING INDEX SEEK t:GraphmemTag(key)
  DELETE t
}
CALL () {
  UNWIND $deleted AS key
  MATCH (r:GraphmemRecord {key: key})
  USING INDEX SEEK r:GraphmemRecord(key)
  DELETE r
}
CALL () {
  UNWIND $changed AS row
  MATCH (r:GraphmemRecord {key: row.key})
  USING INDEX SEEK r:GraphmemRecord(key)
  SET r += row
}
CALL () {
  UNWIND $stale_vectors AS key
  MATCH (r:GraphmemRecord {key: key})
  USING INDEX SEEK r:GraphmemRecord(key)
  REMOVE r.vector, r.packed_vector, r.dimensions
}
CALL () {
  UNWIND $added AS row
  CREATE (r:GraphmemRecord {user_id: $user_id})
  SET r += row
  WITH r, row WHERE row.terms IS NOT NULL
  SET r:GraphmemPassage
}
CALL () {
  UNWIND $new_tags AS tag
  CREATE (:GraphmemTag {key: tag[0], record: tag[1], user_id: $user_id})
}
