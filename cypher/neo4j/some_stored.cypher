MATCH (r:GraphmemRecord)
USING INDEX SEEK r:GraphmemRecord(key)
WHERE r.key STARTS WITH $prefix
RETURN r.key AS key, r.tags AS tags, r.shows AS shows, r.terms AS terms,
       r.dimensions IS NOT NULL AS has_vector, r.digest AS digest, r.text_digest AS text_digest,
       coalesce(r.written, 0) AS written
LIMIT $limit
