# One query over an archive and the files that follow it.
params: {least: 0}
streams:
  history: {json: {path: archive, schema: "ts timestamp, country string, amount double"}}
  live: {json: {path: arriving}}
from:
  sql: |
    select window.start as hour, country, sum(amount) as total
    from (history followed by live) watermark ts delay of interval 10 minutes
    where amount >= $least
    group by window(ts, '1 hour'), country
to: {json: {path: out}}
checkpoint: checkpoint
trigger: availableNow
