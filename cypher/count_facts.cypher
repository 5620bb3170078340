// For `doctor`: how many facts the graph engine holds.
MATCH (:Entity {user_id: $user_id})-[f:FACT]->(:Entity)
RETURN count(f) AS facts
