from: {parquet: {path: "${env:BENCHMARK_FILES}"}}
to:
  jdbc:
    url: "${env:BENCHMARK_URL}"
    user: postgres
    table: loaded
