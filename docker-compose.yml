services:
  truism:
    build: .
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      TRUISM_REDIS_URL: redis://redis:6379
      TRUISM_INDEX: ${TRUISM_INDEX:-}
    volumes:
      - indexes:/data
    depends_on:
      - redis
    stop_grace_period: 30s
    restart: unless-stopped

  redis:
    image: redis:7-alpine
    command: ["redis-server", "--save", "", "--maxmemory", "256mb", "--maxmemory-policy", "allkeys-lru"]
    restart: unless-stopped

volumes:
  indexes:
