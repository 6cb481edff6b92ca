# Two webhook replicas on one PostgreSQL, behind Caddy, which gets the HTTPS certificate for DOMAIN.
# Put TELEGRAM_BOT_TOKEN, DOMAIN, MALTU_SECRET_KEY, MALTU_WEBHOOK_SECRET and POSTGRES_PASSWORD in .env, then:
#     docker compose up --build
services:
  maltu:
    build: .
    command: serve
    restart: unless-stopped
    stop_grace_period: 30s
    deploy:
      replicas: 2
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      TELEGRAM_BOT_TOKEN: ${TELEGRAM_BOT_TOKEN:?Get one from BotFather}
      MALTU_SECRET_KEY: ${MALTU_SECRET_KEY:?Use a long random string and keep a copy}
      MALTU_DATABASE_URL: postgresql://maltu@postgres/maltu
      PGPASSWORD: ${POSTGRES_PASSWORD:?Use a long random string}
      MALTU_WEBHOOK_URL: https://${DOMAIN:?Name a domain that points at this machine}/telegram
      MALTU_WEBHOOK_SECRET: ${MALTU_WEBHOOK_SECRET:?Use 16 to 256 letters and digits}
      MALTU_HOST: 0.0.0.0
      MALTU_METRICS_PORT: "9090"
      MALTU_SEND_RATE: "15" # each replica's half of Telegram's 30 a second
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:9090/healthz')"]
      interval: 30s
      start_period: 20s

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: maltu
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, maltu]
      interval: 5s

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DOMAIN} --to maltu:8080
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data

volumes:
  postgres:
  certificates:
