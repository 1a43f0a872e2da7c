params: {kafka: null, topic: orders}
from:
  followedBy:
    - name: history
      json: {path: archive, schema: "id string, ts timestamp"}
    - name: live
      kafka: {bootstrapServers: "${kafka}", topic: "${topic}", startingOffsets: afterHistory}
to: {json: {path: out}}
checkpoint: checkpoint
