params: {kafka: "localhost:9092", topic: orders}
from:
  kafka:
    bootstrapServers: "${kafka}"
    topic: "${topic}"
    schema: id bigint, ts timestamp, country string, amount decimal(10,2)
to:
  iceberg: {path: orders, partitionBy: [day(ts)]}
checkpoint: checkpoint/archive
trigger: availableNow
