# The card that spent most in each hour.
from:
  csv: {path: payments, schema: "card string, ts timestamp, amount int"}
steps:
  - watermark: {column: ts, delay: 1 minute}
  - aggregate:
      groupBy: ["window(ts, '1 hour')", card]
      compute: {total: sum(amount)}
  - top: {n: 1, per: [window], orderBy: [total desc]}
to:
  json: {path: out}
checkpoint: checkpoint
trigger: availableNow
