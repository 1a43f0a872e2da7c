# Finds the orders that are not paid within ten minutes. Run it with the examples' jar in --jars.
streams:
  payments:
    csv: {path: payments, schema: "id int, ts timestamp"}
    steps:
      - watermark: {column: ts, delay: 1 minute}
from:
  csv: {path: orders, schema: "id int, ts timestamp"}
steps:
  - watermark: {column: ts, delay: 1 minute}
  - unanswered: {with: {stream: payments}, key: id, within: 10 minutes}
to:
  json: {path: out}
checkpoint: checkpoint
trigger: availableNow
