# The orders that were not paid within half an hour. The last order may yet be, so it waits.
streams:
  payments:
    csv: {path: payments, schema: "id int, paid timestamp"}
    steps:
      - watermark: {column: paid, delay: 1 minute}
from:
  csv: {path: orders, schema: "id int, ts timestamp, amount double"}
steps:
  - watermark: {column: ts, delay: 1 minute}
  - join:
      with: {stream: payments}
      keys: [id]
      condition: paid between ts and ts + interval 30 minutes
      how: anti
to:
  json: {path: out}
checkpoint: checkpoint
trigger: availableNow
