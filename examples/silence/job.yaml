# Reports each device that has sent nothing for five minutes.
from:
  csv: {path: pings, schema: "device string, ts timestamp"}
steps:
  - watermark: {column: ts, delay: 1 minute}
  - python:
      file: ops.py
      class: Silence
      groupBy: [device]
      schema: device string, seen int, since timestamp
to:
  json: {path: out}
checkpoint: checkpoint
trigger: availableNow
