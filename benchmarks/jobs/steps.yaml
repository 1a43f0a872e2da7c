# The benchmark adds the steps.
to: {parquet: {path: out}}
checkpoint: checkpoint
trigger: availableNow
from:
  parquet:
    path: "${env:BENCHMARK_FILES}/rows.parquet"
steps:
