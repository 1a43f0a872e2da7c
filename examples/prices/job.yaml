# Values each order at the price that its product had on the order's day.
streams:
  prices:
    csv: {path: prices, schema: "product string, since timestamp, price decimal(8,2)"}
    steps:
      - watermark: {column: since, delay: 1 hour}
from:
  csv: {path: orders, schema: "id int, product string, ts timestamp, quantity int"}
steps:
  - watermark: {column: ts, delay: 1 hour}
  - asOfJoin: {with: {stream: prices}, keys: [product], how: left}
  - select: [id, product, quantity * price as total]
to:
  json: {path: out}
checkpoint: checkpoint
trigger: availableNow
