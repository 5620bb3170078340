MATCH (s:GraphmemSchema {key: 'schema'})
RETURN s.version AS version
