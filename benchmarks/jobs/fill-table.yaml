from: {parquet: {path: "${env:BENCHMARK_FILES}"}}
to: {parquet: {path: "${env:BENCHMARK_TABLE}"}}
checkpoint: checkpoint
trigger: availableNow
