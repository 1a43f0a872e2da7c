# Each order once: those in the archive, and then those in the topic that it lacks.
from:
  followedBy:
    - parquet: {path: archive}
    - kafka: {bootstrapServers: "localhost:9092", topic: orders, startingOffsets: afterHistory}
to:
  parquet: {path: out}
checkpoint: checkpoint
