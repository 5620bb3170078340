"""Where records are kept: one narrow interface, on SQLite with LadybugDB or on Neo4j."""
