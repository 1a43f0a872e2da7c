# One stream into two outputs, under one commit.
streams:
  orders:
    json: {path: orders, schema: "id int, ts timestamp, country string, amount double"}
    steps:
      - watermark: {column: ts, delay: 10 minutes}
tables:
  countries: {csv: {path: countries.csv}}
outputs:
  large:
    from: {stream: orders}
    steps:
      - filter: amount > 1000
    to: {json: {path: large}}
  hourly:
    from: {stream: orders}
    steps:
      - join: {with: {table: countries}, keys: [country]}
      - aggregate: {name: revenue, groupBy: ["window(ts, '1 hour')", region], compute: {total: sum(amount)}}
    to: {json: {path: out}}
checkpoint: checkpoint
trigger: availableNow
