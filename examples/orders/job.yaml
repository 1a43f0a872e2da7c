# A history in Parquet, then the live topic from where the history ends.
name: orders
params: {archive: null, kafka: null}
from:
  followedBy:
    - name: history
      parquet: {path: "${archive}"}
    - name: live
      kafka: {bootstrapServers: "${kafka}", topic: orders, startingOffsets: afterHistory}
steps:
  - filter: amount > 0
  - watermark: {column: ts, delay: 10 minutes}
  - dropDuplicatesWithinWatermark: {keys: [id]}
to:
  parquet: {path: out}
checkpoint: checkpoint
trigger: availableNow
