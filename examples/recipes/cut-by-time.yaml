params: {kafka: null, topic: orders}
from:
  followedBy:
    - name: history
      json: {path: archive, schema: "id string, ts timestamp"}
      export: {cut: max(ts) - interval 1 minute}
    - name: live
      kafka: {bootstrapServers: "${kafka}", topic: "${topic}", startingTimestamp: $cut}
steps:
  - watermark: {column: ts, delay: 10 minutes}
  - dropDuplicatesWithinWatermark: {keys: [id]}
to: {json: {path: out}}
checkpoint: checkpoint
