streams:
  orders:
    parquet:
      path: "${env:BENCHMARK_FILES}/orders.parquet"
    steps:
      - watermark: {column: ordered, delay: 1 minute}
from:
  parquet:
    path: "${env:BENCHMARK_FILES}/clicks.parquet"
steps:
  - watermark: {column: clicked, delay: 1 minute}
  - join:
      with: {stream: orders}
      keys: [visitor]
      condition: ordered between clicked and clicked + interval 10 minutes
      how: left
to: {parquet: {path: out}}
checkpoint: checkpoint
trigger: availableNow
