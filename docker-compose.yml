# NEO4J_PASSWORD=... docker compose up
# The loader imports the folder LINKWALK_SOURCE, which by default is the demo's sample.

x-linkwalk: &linkwalk
  build: .
  environment:
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?choose a password of at least 8 characters}
    LINKWALK_TOKENS: ${LINKWALK_TOKENS:-}
  depends_on:
    neo4j:
      condition: service_healthy

services:
  password:  # Neo4j's image cannot take every password, and would be restarted for ever
    build: .
    environment:
      CHOSEN: ${NEO4J_PASSWORD:?choose a password of at least 8 characters}
    command:
      - sh
      - -c
      - 'case "$$CHOSEN" in */*) ;; ????????*) exit 0;; esac; echo "NEO4J_PASSWORD needs 8 characters or more, and no /" >&2; exit 1'

  neo4j:
    depends_on:
      password:
        condition: service_completed_successfully
    # The image fetches GDS only for the patch releases that GDS lists, and starts without it otherwise.
    image: neo4j:5.26.0-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?choose a password of at least 8 characters}
      NEO4J_PLUGINS: '["graph-data-science", "apoc"]'
      # The parts of APOC that reach files or the network are not loaded.
      NEO4J_dbms_security_procedures_allowlist: gds.*,apoc.version,apoc.agg.*,apoc.any.*,apoc.coll.*,apoc.convert.*,apoc.create.*,apoc.do.*,apoc.map.*,apoc.merge.*,apoc.meta.*,apoc.node.*,apoc.nodes.*,apoc.path.*,apoc.periodic.*,apoc.refactor.*,apoc.rel.*,apoc.schema.*,apoc.text.*,apoc.util.*
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGE_CACHE:-2g}
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD-SHELL, 'cypher-shell -u neo4j -p "$${NEO4J_AUTH#neo4j/}" "RETURN gds.version()"']
      interval: 15s
      timeout: 30s
      start_period: 3m

  loader:
    <<: *linkwalk
    command: [loader, import, /source]
    volumes:
      - type: bind  # the short form would take a bare folder name for a volume's
        source: ${LINKWALK_SOURCE:-./cli/linkwalk_cli/demo}
        target: /source
        read_only: true
        bind: {create_host_path: false}
      - work:/var/lib/linkwalk

  server:
    <<: *linkwalk
    restart: unless-stopped
    stop_grace_period: 40s
    ports:
      - 127.0.0.1:50051:50051
      - 127.0.0.1:8080:8080
    volumes:
      - work:/var/lib/linkwalk
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8080/readyz')"]
      interval: 10s
      start_period: 5m

volumes:
  graph:
  work:
