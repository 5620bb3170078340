UNWIND $changes AS change
MERGE (t:GraphmemTerm {key: change[0]})
SET t.user_id = $user_id, t.passages = coalesce(t.passages, 0) + change[1]
WITH t WHERE t.passages <= 0
DELETE t
