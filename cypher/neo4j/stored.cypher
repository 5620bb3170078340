// What was kept for each record, so that a change to it can take that away again.
UNWIND $keys AS key
MATCH (r:GraphmemRecord {key: key})
USING INDEX SEEK r:GraphmemRecord(key)
RETURN key, r.tags AS tags, r.shows AS shows, r.terms AS terms,
       r.dimensions IS NOT NULL AS has_vector, r.digest AS digest, r.text_digest AS text_digest,
       coalesce(r.written, 0) AS written
