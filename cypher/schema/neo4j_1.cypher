// Version 1 of the Neo4j schema. A later version is a new file, neo4j_2.cypher. Every statement
// must be safe to run twice, since several processes may start at once.

// The public graph.
CREATE CONSTRAINT graphmem_entity IF NOT EXISTS FOR (n:Entity) REQUIRE (n.user_id, n.id) IS UNIQUE;
CREATE CONSTRAINT graphmem_event IF NOT EXISTS FOR (n:Event) REQUIRE (n.user_id, n.id) IS UNIQUE;
CREATE CONSTRAINT graphmem_message IF NOT EXISTS FOR (n:Message) REQUIRE (n.user_id, n.id) IS UNIQUE;
CREATE CONSTRAINT graphmem_fact IF NOT EXISTS FOR ()-[r:FACT]-() REQUIRE (r.user_id, r.id) IS UNIQUE;
CREATE CONSTRAINT graphmem_transition IF NOT EXISTS FOR ()-[r:TRANSITION]-() REQUIRE (r.user_id, r.id) IS UNIQUE;
CREATE CONSTRAINT graphmem_involves IF NOT EXISTS FOR ()-[r:INVOLVES]-() REQUIRE (r.user_id, r.id) IS UNIQUE;
CREATE CONSTRAINT graphmem_stated_in IF NOT EXISTS FOR ()-[r:STATED_IN]-() REQUIRE (r.user_id, r.id) IS UNIQUE;
CREATE CONSTRAINT graphmem_next IF NOT EXISTS FOR ()-[r:NEXT]-() REQUIRE (r.user_id, r.id) IS UNIQUE;

// An index on two properties serves only a query that names both.
CREATE INDEX graphmem_entity_user IF NOT EXISTS FOR (n:Entity) ON (n.user_id);
CREATE INDEX graphmem_event_user IF NOT EXISTS FOR (n:Event) ON (n.user_id);
CREATE INDEX graphmem_message_user IF NOT EXISTS FOR (n:Message) ON (n.user_id);
CREATE INDEX graphmem_fact_user IF NOT EXISTS FOR ()-[r:FACT]-() ON (r.user_id);
CREATE INDEX graphmem_transition_user IF NOT EXISTS FOR ()-[r:TRANSITION]-() ON (r.user_id);
CREATE INDEX graphmem_entity_name IF NOT EXISTS FOR (n:Entity) ON (n.user_id, n.name);
CREATE INDEX graphmem_event_valid_from IF NOT EXISTS FOR (n:Event) ON (n.user_id, n.valid_from);
CREATE INDEX graphmem_message_said_at IF NOT EXISTS FOR (n:Message) ON (n.user_id, n.said_at);

// The store's own nodes. They have no edges, so no walk of the public graph meets them.
CREATE CONSTRAINT graphmem_schema IF NOT EXISTS FOR (n:GraphmemSchema) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT graphmem_tenant IF NOT EXISTS FOR (n:GraphmemTenant) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT graphmem_record IF NOT EXISTS FOR (n:GraphmemRecord) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT graphmem_tag IF NOT EXISTS FOR (n:GraphmemTag) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT graphmem_term IF NOT EXISTS FOR (n:GraphmemTerm) REQUIRE n.key IS UNIQUE;

// Terms arrive stemmed and prefixed with their tenant, so the analyser must leave them alone.
CREATE FULLTEXT INDEX graphmem_text IF NOT EXISTS FOR (p:GraphmemPassage) ON EACH [p.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}};

// With no dimension given, tenants may use different embedders.
CREATE VECTOR INDEX graphmem_vectors IF NOT EXISTS FOR (p:GraphmemIndexed) ON p.vector
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false}};
