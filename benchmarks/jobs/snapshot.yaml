from: {postgres: {url: "${env:BENCHMARK_URL}", user: postgres, table: events, slot: benchmark}}
steps:
  - changelog: {column: op}
to: {parquet: {path: out}}
checkpoint: checkpoint
trigger: availableNow
