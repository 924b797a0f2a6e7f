# Before the first start:  echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
name: sgtmajor

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://sgtmajor:${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}@postgres:5432/sgtmajor
    REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data # Holds the secret key, which is made on the first start.
    - cache:/cache # The image's SGTMAJOR_CACHE_DIR, so that compiled code is shared and outlasts a restart.
  depends_on:
    web:
      condition: service_healthy

services:
  web:
    <<: *app
    command: [sgtmajor, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *app
    command: [sgtmajor, worker]
    healthcheck:
      test: [CMD, sgtmajor, health, worker]
      start_period: 30s

  beat:
    <<: *app
    command: [sgtmajor, beat]
    healthcheck:
      test: [CMD, sgtmajor, health, sweep]
      start_period: 30s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sgtmajor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sgtmajor]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # Its messages only wake workers, so nothing needs keeping.
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  cache:
  data:
  postgres:
