name: screen-slu

x-service: &service
  image: ${SCREEN_IMAGE:-screen-slu}
  pull_policy: never
  init: true
  read_only: true
  mem_limit: ${SCREEN_MEMORY:-1g}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-health: &health
  interval: 10s
  timeout: 8s
  start_period: 30s

x-worker: &worker
  <<: *service
  restart: unless-stopped
  depends_on: [broker]
  deploy:
    replicas: ${SCREEN_REPLICAS:-1}
  environment:
    SCREEN_ADDRESS: tcp://broker:5570
    SCREEN_KEYS: /keys
    # A name look-up that began while the network was down would otherwise hold up rejoining for 5 s.
    RES_OPTIONS: timeout:1 attempts:1
    SCREEN_MODEL: ${SCREEN_MODEL:-default}
    # These are passed on if they are set.
    SCREEN_TOPICS:
    SCREEN_DOMAIN:
    SCREEN_PROTECT_FILE:
    SCREEN_LEXICON:
    SCREEN_DROP_MARKERS:
    SCREEN_THRESHOLD:
  volumes:
    - worker-keys:/keys:ro
    - ${SCREEN_MODEL_FOLDER:-./screen/models}:/models:ro

services:
  # Makes the keys, and gives each service only those that it needs. No other container sees them all.
  keys:
    <<: *service
    build:
      context: .
      args:
        BASE_IMAGE: ${SCREEN_BASE_IMAGE:-python:3.13-slim}
    entrypoint: [sh, -ec]
    command:
      - |
        cd /keys
        screen-slu keys . --add client-view --add tap-view
        rm -f /for/broker/client*.key /for/broker/worker*.key /for/broker/tap*.key
        cp -u *.key broker.key_secret /for/broker
        cp -u broker.key worker.key_secret /for/workers
        cp -u broker.key /for/view
        cp -u client-view.key_secret /for/view/client.key_secret
        cp -u tap-view.key_secret /for/view/tap.key_secret
    network_mode: none
    volumes: ["keys:/keys", "broker-keys:/for/broker", "worker-keys:/for/workers", "view-keys:/for/view"]

  broker:
    <<: *service
    restart: unless-stopped
    depends_on:
      keys: { condition: service_completed_successfully }
    command: broker --address tcp://0.0.0.0:5570 --metrics 0.0.0.0:5572
    environment:
      SCREEN_KEYS: /keys
      SCREEN_TOPICS:
      SCREEN_DOMAIN:
    volumes: ["broker-keys:/keys:ro"]
    ports: ["127.0.0.1:${SCREEN_PORT:-5570}:5570", "127.0.0.1:${SCREEN_METRICS_PORT:-5572}:5572"]
    healthcheck: { <<: *health, test: [CMD, screen-slu, status, --check, broker] }

  speech:
    <<: *worker
    command: worker speech --wait
    healthcheck: { <<: *health, test: [CMD, screen-slu, status, --check, speech] }

  category:
    <<: *worker
    command: worker category --wait
    healthcheck: { <<: *health, test: [CMD, screen-slu, status, --check, category] }

  correction:
    <<: *worker
    command: worker correction --wait
    healthcheck: { <<: *health, test: [CMD, screen-slu, status, --check, correction] }

  subclause:
    <<: *worker
    command: worker subclause --wait
    healthcheck: { <<: *health, test: [CMD, screen-slu, status, --check, subclause] }

  case-frame:
    <<: *worker
    command: worker case-frame --wait
    healthcheck: { <<: *health, test: [CMD, screen-slu, status, --check, case-frame] }

  # SCREEN_TOPICS=clinc docker compose --profile topic up
  topic:
    <<: *worker
    profiles: [topic]
    command: worker topic --wait
    healthcheck: { <<: *health, test: [CMD, screen-slu, status, --check, topic] }

  # SCREEN_DOMAIN=railway docker compose --profile domain up
  domain:
    <<: *worker
    profiles: [domain]
    command: worker domain --wait
    healthcheck: { <<: *health, test: [CMD, screen-slu, status, --check, domain] }

  # Its log has the addresses of the page and of the WebSocket, each with its token.
  view:
    <<: *service
    restart: unless-stopped
    depends_on:
      broker: { condition: service_healthy }
    command: view --host 0.0.0.0 --allow-host view --public-url http://127.0.0.1:${SCREEN_VIEW_PORT:-5571}
    environment:
      SCREEN_ADDRESS: tcp://broker:5570
      SCREEN_KEYS: /keys
      SCREEN_TOKEN:
      SCREEN_PAGE_TOKEN:
    volumes: ["view-keys:/keys:ro"]
    ports: ["127.0.0.1:${SCREEN_VIEW_PORT:-5571}:5571"]
    healthcheck: { <<: *health, test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 5571))"] }

volumes:
  keys:
  broker-keys:
  worker-keys:
  view-keys:
