# Orders by the hour: those in the archive, and then those in the topic.
from:
  followedBy:
    - name: history
      parquet: {path: archive}
    - name: live
      kafka: {bootstrapServers: "localhost:9092", topic: orders, startingOffsets: afterHistory}
steps:
  - watermark: {column: ts, delay: 10 minutes}
  - aggregate: {groupBy: ["window(ts, '1 hour')"], compute: {orders: count(*)}}
to:
  parquet: {path: out}
checkpoint: checkpoint
