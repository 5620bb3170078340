// `vector` is for the server's arithmetic. `packed_vector` is the same as bytes, which the driver
// reads far faster than a list of numbers.
UNWIND $rows AS row
MATCH (r:GraphmemRecord {key: row.key})
USING INDEX SEEK r:GraphmemRecord(key)
WITH r, row, r.packed_vector IS NULL AS first, $written - coalesce(r.written, 0) AS later
SET r.packed_vector = row.packed, r.dimensions = size(row.vector), r.written = $written
FOREACH (_ IN CASE WHEN $indexed THEN [1] ELSE [] END | SET r:GraphmemIndexed)
WITH r, row, first, later
CALL db.create.setNodeVectorProperty(r, 'vector', row.vector)
RETURN count(r) AS found, sum(CASE WHEN first THEN 1 ELSE 0 END) AS added, sum(later) AS later
