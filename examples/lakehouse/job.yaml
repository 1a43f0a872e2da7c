params: {kafka: "localhost:9092", topic: orders}
from:
  followedBy:
    - name: history
      iceberg: {path: orders}
    - name: live
      kafka: {bootstrapServers: "${kafka}", topic: "${topic}", startingOffsets: afterHistory}
steps:
  - aggregate: {groupBy: [country], compute: {orders: count(*), total: sum(amount)}}
outputMode: update
to:
  iceberg: {path: totals}
checkpoint: checkpoint/totals
