# localcite with its judge and its store. See docs/service.md.
name: localcite

services:
  localcite:
    build:
      context: ..
      dockerfile: deploy/Containerfile
    environment:
      LOCALCITE_STORE: postgresql://localcite@postgres/localcite
      PGPASSWORD: ${POSTGRES_PASSWORD:?set a password for the database}
      LOCALCITE_JUDGE: judge
      LOCALCITE_JUDGE_URL: http://vllm:8000
      LOCALCITE_SERVER_NAMES: ${SERVER_NAMES:-localhost}
    # Only this machine can connect. Put a TLS proxy in front, or set LOCALCITE_TLS_CERT.
    ports: ["127.0.0.1:8400:8400"]
    # Docker publishes no port of a container that is on internal networks alone.
    networks: [inside, published]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://localhost:8400/readyz')"]
      start_period: 5m
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 330s
    restart: unless-stopped

  vllm:
    image: vllm/vllm-openai:v0.36.0
    entrypoint: [vllm, serve, /judge]
    command:
      - --served-model-name=judge
      - --max-model-len=16384
      - '--structured-outputs-config={"backend": "xgrammar", "disable_any_whitespace": true}'
      - --generation-config=vllm
      - --enable-prefix-caching
      - --disable-fastapi-docs
    environment:
      VLLM_NO_USAGE_STATS: "1"
      VLLM_HOST_IP: 127.0.0.1
      HF_HUB_OFFLINE: "1"
    volumes: ["${JUDGE_FOLDER:?name the folder that holds the judge}:/judge:ro"]
    shm_size: 4g
    networks: [inside]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: localcite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["store:/var/lib/postgresql/data"]
    networks: [inside]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=localcite]
      interval: 5s
    restart: unless-stopped

networks:
  inside: {internal: true}
  published: {}

volumes:
  store: {}
