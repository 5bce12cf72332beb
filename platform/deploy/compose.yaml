# Copy aril.env.example to .env in this folder and fill it in. Then: docker compose up --detach --build
# The web servers listen on the host's loopback, for the proxy in nginx.conf.
name: aril

x-aril: &aril
  build:
    context: ../..
    dockerfile: platform/deploy/Dockerfile
  env_file: .env
  environment:
    DATABASE_URL: postgres://aril:${POSTGRES_PASSWORD:?Set it in .env}@postgres/aril
    CELERY_BROKER_URL: redis://redis/0
  volumes:
    - home:/var/lib/aril
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-web: &web
  <<: *aril
  command: [serve, --host, 0.0.0.0, --no-worker]
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/ready/')"]
    interval: 15s
    timeout: 10s
    start_period: 60s

services:
  web-1:
    <<: *web
    ports: ["127.0.0.1:8001:8000"]

  web-2:
    <<: *web
    ports: ["127.0.0.1:8002:8000"]

  worker:
    <<: *aril
    command: [worker]
    deploy:
      replicas: 2

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: aril
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    # By default PostgreSQL logs a failed statement with its values, which may be survey answers.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    volumes:
      - database:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, aril]
      interval: 5s
      retries: 20
    restart: unless-stopped

  redis:
    image: redis:7
    # It holds nothing that matters: jobs are rows in the database.
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  home:
  database:
