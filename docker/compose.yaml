# graphmem's service, with Neo4j. Choose a password of 8 characters or more first:
#   export NEO4J_PASSWORD=...
#   docker compose -f docker/compose.yaml up -d
#   docker compose -f docker/compose.yaml run --rm graphmem keys create --user dana
name: graphmem

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?choose a password and export it as NEO4J_PASSWORD}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
    ports:
      - 127.0.0.1:7474:7474 # Neo4j Browser
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test:
        - CMD-SHELL
        - NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell -u neo4j "RETURN 1" >/dev/null
      interval: 10s
      timeout: 15s
      retries: 10
      start_period: 60s

  graphmem:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [serve, --host, 0.0.0.0, --workers, "2"]
    restart: unless-stopped
    stop_grace_period: 70s # it drains for up to a minute
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      start_period: 60s
    environment:
      GRAPHMEM_DB: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?choose a password and export it as NEO4J_PASSWORD}
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  neo4j:
