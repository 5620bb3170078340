// A tenant that is no longer small gets a node for each of its tags and terms.
MATCH (r:GraphmemRecord)
USING INDEX SEEK r:GraphmemRecord(key)
WHERE r.key STARTS WITH $tenant
FOREACH (tag IN r.tags | CREATE (:GraphmemTag {key: tag, record: r.key, user_id: $user_id}))
WITH r
UNWIND [term IN split(r.terms, ' ') WHERE term <> ''] AS term
WITH term, count(DISTINCT r) AS passages
CREATE (:GraphmemTerm {key: term, passages: passages, user_id: $user_id})
