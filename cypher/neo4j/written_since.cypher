MATCH (r:GraphmemRecord)
USING INDEX SEEK r:GraphmemRecord(key)
WHERE r.key STARTS WITH $table
WITH r, substring(r.key, size($table)) AS id, coalesce(r.written, 0) AS written
RETURN collect(CASE WHEN written <= $since THEN id END) AS unchanged,
       collect(CASE WHEN written > $since THEN [id, written, r.json, r.packed_vector] END) AS changed
