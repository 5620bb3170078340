MATCH (r:GraphmemRecord)
USING INDEX SEEK r:GraphmemRecord(key)
WHERE r.key STARTS WITH $prefix
UNWIND [null] + r.shows AS shown
WITH split(shown, ':')[0] AS name, count(*) AS count
RETURN name, count
