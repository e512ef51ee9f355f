# Doxa, Neo4j and Qdrant on one machine. docs/deploying.md says what goes in .env and tls/.
name: doxa

services:
  doxa:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      DOXA_TOKEN: ${DOXA_TOKEN:?}
      DOXA_NEO4J_URI: bolt://neo4j:7687
      DOXA_NEO4J_PASSWORD: ${NEO4J_PASSWORD:?}
      DOXA_QDRANT_URL: http://qdrant:6333
      DOXA_QDRANT_API_KEY: ${QDRANT_API_KEY:?}
      DOXA_TLS_CERT: /run/secrets/cert
      DOXA_TLS_KEY: /run/secrets/key
    secrets: [cert, key]
    ports: ["127.0.0.1:7443:7443"]
    volumes: [home:/var/lib/doxa]
    depends_on: [neo4j, qdrant]
    restart: unless-stopped
    mem_limit: 3g
    cap_drop: [ALL]

  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_server_memory_heap_max__size: 1g
      NEO4J_server_memory_pagecache_size: 512m
    volumes: [graph:/data]
    restart: unless-stopped
    mem_limit: 2500m

  qdrant:
    image: qdrant/qdrant:v1.21.0
    environment:
      QDRANT__SERVICE__API_KEY: ${QDRANT_API_KEY:?}
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: [index:/qdrant/storage]
    restart: unless-stopped
    mem_limit: 2g

secrets:
  cert:
    file: tls/cert.pem
  key:
    file: tls/key.pem

volumes:
  home:
  graph:
  index:
