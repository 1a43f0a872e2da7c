from: {jdbc: {url: "${env:BENCHMARK_URL}", table: events}}
to: {parquet: {path: out}}
checkpoint: checkpoint
trigger: availableNow
