params: {hold: true, start: earliest}
from:
  followedBy:
    - name: history
      parquet: {path: "${env:BENCHMARK_FILES}"}
    - name: live
      kafka:
        bootstrapServers: "${env:BENCHMARK_BROKER}"
        topic: "${env:BENCHMARK_TOPIC}"
        startingOffsets: "${start}"
steps:
  - watermark: {column: ts, delay: 10 minutes, hold: $hold}
  - dropDuplicatesWithinWatermark: {keys: [id]}
to: {parquet: {path: out}}
checkpoint: checkpoint
trigger: availableNow
