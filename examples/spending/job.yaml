# Alerts when a card has spent more than a limit within an hour.
params: {limit: 1000}
from:
  csv: {path: payments, schema: "card string, ts timestamp, amount int"}
steps:
  - watermark: {column: ts, delay: 1 minute}
  - withColumn:
      spent: sum(amount) over (partition by card order by ts range between interval 1 hour preceding and current row)
      previous: lag(ts) over (partition by card order by ts)
  - filter: spent > $limit
to:
  json: {path: out}
checkpoint: checkpoint
trigger: availableNow
