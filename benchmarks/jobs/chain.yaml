from: {json: {path: "${env:BENCHMARK_FILES}", schema: "c0 bigint"}}
to: {parquet: {path: out}}
checkpoint: checkpoint
trigger: availableNow
# The benchmark appends the steps.
steps:
