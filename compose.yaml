# weighin with PostgreSQL. It needs a weighin.toml and two secrets; see docs/production.md.
services:
  weighin:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 2m # for the requests in flight
    depends_on:
      postgres:
        condition: service_healthy
    ports:
      - ${WEIGHIN_ADDRESS:-127.0.0.1:8000}:8000
    environment:
      WEIGHIN_API_KEY: ${WEIGHIN_API_KEY:?set it in .env to a long random key, which clients will send}
      WEIGHIN_STORE: postgresql://weighin@postgres/weighin
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env to a long random password}
      # Each is passed on if your shell or .env has it. Add any other that your config names.
      OPENAI_API_KEY:
      ANTHROPIC_API_KEY:
      GEMINI_API_KEY:
      OPENROUTER_API_KEY:
      DEEPSEEK_API_KEY:
      AZURE_OPENAI_API_KEY:
      AZURE_OPENAI_ENDPOINT:
      AWS_BEARER_TOKEN_BEDROCK:
      AWS_REGION:
      OTEL_EXPORTER_OTLP_ENDPOINT:
      OTEL_EXPORTER_OTLP_HEADERS:
      WEIGHIN_WEBHOOK:
      WEIGHIN_WEBHOOK_SECRET:
    volumes:
      - data:/data
      - type: bind
        source: ./weighin.toml
        target: /data/weighin.toml
        read_only: true
        bind:
          create_host_path: false # or a missing file would become a folder

  postgres:
    image: postgres:18
    restart: unless-stopped
    stop_grace_period: 1m
    environment:
      POSTGRES_USER: weighin
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to a long random password}
    healthcheck:
      # By TCP, since the server that sets up a new database listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=weighin]
      interval: 5s
      start_period: 1m
    volumes:
      - postgres:/var/lib/postgresql

volumes:
  data:
  postgres:
