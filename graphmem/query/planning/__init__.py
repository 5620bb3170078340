"""The local planner: it ranks the plans that the graph can run against a question."""
