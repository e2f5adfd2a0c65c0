name: screen-slu

x-service: &service
  image: ${SCREEN_IMAGE:-screen-slu}
  pull_policy: never
  init: true
  read_only: true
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
  environment:
    SCREEN_ADDRESS: tcp://broker:5570
    SCREEN_KEYS: /keys
    # A name look-up that began while the network was down would otherwise hold up rejoining for 5 s.
    RES_OPTIONS: timeout:1 attempts:1
    SCREEN_MODEL: ${SCREEN_MODEL:-default}
    # These are passed on if they are set.
    SCREEN_TOPICS:
    SCREEN_PROTECT_FILE:
    SCREEN_LEXICON:
    SCREEN_DROP_MARKERS:
    SCREEN_THRESHOLD:
  volumes:
    - keys:/keys:ro
    - ${SCREEN_MODEL_FOLDER:-./screen/models}:/models:ro

services:
  keys:
    <<: *service
    build:
      context: .
      args:
        BASE_IMAGE: ${SCREEN_BASE_IMAGE:-python:3.13-slim}
    command: keys /keys
    network_mode: none
    volumes: ["keys:/keys"]

  broker:
    <<: *service
    restart: unless-stopped
    depends_on:
      keys: { condition: service_completed_successfully }
    command: broker --address tcp://0.0.0.0:5570
    environment:
      SCREEN_KEYS: /keys
      SCREEN_TOPICS:
    volumes: ["keys:/keys:ro"]
    ports: ["127.0.0.1:${SCREEN_PORT:-5570}:5570"]
    healthcheck: { <<: *health, test: [CMD, screen-slu, status] }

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

  # Its log has the page's address, with the token.
  view:
    <<: *service
    restart: unless-stopped
    depends_on:
      broker: { condition: service_healthy }
    command: view --host 0.0.0.0 --allow-host view
    environment:
      SCREEN_ADDRESS: tcp://broker:5570
      SCREEN_KEYS: /keys
      SCREEN_TOKEN:
    volumes: ["keys:/keys:ro"]
    ports: ["127.0.0.1:${SCREEN_VIEW_PORT:-5571}:5571"]
    healthcheck: { <<: *health, test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 5571))"] }

volumes:
  keys:
