from:
  kafka:
    bootstrapServers: "${env:BENCHMARK_BROKER}"
    topic: "${env:BENCHMARK_TOPIC}"
    format: raw
steps:
  - select:
      - >-
        from_json(cast(value as string),
        'id string, user_id bigint, ts timestamp, country string, amount double, page string') as event
  - select: [event.*]
  - filter: amount > 10
  - watermark: {column: ts, delay: 10 seconds}
  - aggregate:
      groupBy: ["window(ts, '1 minute')", country]
      compute: {n: count(*), total: sum(amount)}
  - select: [unix_millis(window.start) as window_ms, country, n, total]
to: {parquet: {path: out}}
checkpoint: checkpoint
trigger: availableNow
