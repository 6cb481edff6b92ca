# Two webhook replicas on one PostgreSQL, behind Caddy, which gets the HTTPS certificate for DOMAIN.
# Put TELEGRAM_BOT_TOKEN, DOMAIN, MALTU_SECRET_KEY, MALTU_WEBHOOK_SECRET and POSTGRES_PASSWORD in .env, then:
#     docker compose up --build
# For replies by a language model, also put MALTU_LLM_URL=http://ollama:11434 and MALTU_LLM_MODEL in .env, then:
#     docker compose --profile llm up --build --detach
#     docker compose exec ollama ollama pull THAT_MODEL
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
      MALTU_LLM_URL: ${MALTU_LLM_URL:-}
      MALTU_LLM_MODEL: ${MALTU_LLM_MODEL:-}
      MALTU_LLM_KEY: ${MALTU_LLM_KEY:-}
      MALTU_LLM_SECONDS: ${MALTU_LLM_SECONDS:-}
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

  ollama:
    image: ollama/ollama:0.24.0
    profiles: [llm]
    restart: unless-stopped
    environment:
      OLLAMA_NO_CLOUD: "1"
      OLLAMA_KEEP_ALIVE: "-1" # never unload the model
    volumes:
      - models:/root/.ollama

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
  models:
