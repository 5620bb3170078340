// The first SET takes the lock, so a slower process cannot lower the version.
MERGE (s:GraphmemSchema {key: 'schema'})
SET s.user_id = ''
WITH s
SET s.version = CASE WHEN s.version > $version THEN s.version ELSE $version END
