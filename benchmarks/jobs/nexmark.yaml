# The harness adds a query from nexmark-queries.sql, and the streams and tables that it reads.
to: {parquet: {path: out}}
checkpoint: checkpoint
