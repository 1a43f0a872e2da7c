package dev.segue.connectors.kafka.sink;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.sink.Sink.InDoubt;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Compares a checkpoint with the markers in Kafka, when a run starts. */
final class MarkerRecovery {
  private final KafkaSinkOptions options;
  private final String queryId;
  private final String cluster;
  private final ClusterAdmin admin;
  private final Markers markers;

  MarkerRecovery(
      KafkaSinkOptions options,
      String queryId,
      String cluster,
      ClusterAdmin admin,
      Markers markers) {
    this.options = options;
    this.queryId = queryId;
    this.cluster = cluster;
    this.admin = admin;
    this.markers = markers;
  }

  /** Throws if the sink's topics have a batch after the last one that the checkpoint knows of. */
  void refuseIfAhead(long known) throws IOException {
    Map<String, Long> written =
        new HashMap<>(markers.lastBatches(Marker.id(options.idPrefix(), queryId, options.topic())));
    if (written.isEmpty()) {
      written.putAll(markers.lastBatches(Marker.firstReleaseId(options.idPrefix(), queryId)));
      written.keySet().removeIf(topic -> !topic.equals(options.topic()));
    }
    for (Map.Entry<String, Long> topic : written.entrySet()) {
      if (topic.getValue() > known) {
        throw new SegueException(
                "topic `"
                    + topic.getKey()
                    + "` already has batch "
                    + topic.getValue()
                    + " of this query, but the checkpoint "
                    + (known < 0 ? "has no batch" : "ends at batch " + known)
                    + ". It was restored from a backup or copied, and would write rows twice.")
            .withNote(
                "Use the newest checkpoint. To write those rows again on purpose, set another `idPrefix`.");
      }
    }
  }

  /**
   * Whether Kafka has the batch in doubt. If that went to another topic, this checkpoint may be a
   * copy whose original still runs, so its writer is waited for and not fenced.
   */
  boolean wasDelivered(InDoubt inDoubt) throws IOException {
    if (inDoubt.note() == null) {
      return wasDeliveredByFirstRelease(inDoubt);
    }
    Marker marker = NodeReader.read(inDoubt.note(), Marker.class);
    if (!marker.cluster().equals(cluster)) {
      throw undecidable(
          inDoubt,
          "it went to the cluster "
              + marker.cluster()
              + ", which is not the one at "
              + options.connection().servers());
    }
    if (!marker.id().startsWith(Marker.firstReleaseId(options.idPrefix(), queryId))) {
      throw undecidable(
          inDoubt,
          "it was written as `"
              + marker.id()
              + "`, and `idPrefix` is now `"
              + options.idPrefix()
              + "`");
    }
    return hasReached(marker, inDoubt);
  }

  /** The first release noted nothing. The topic that it wrote last has the greatest marker. */
  private boolean wasDeliveredByFirstRelease(InDoubt inDoubt) throws IOException {
    String id = Marker.firstReleaseId(options.idPrefix(), queryId);
    Map.Entry<String, Long> last =
        markers.lastBatches(id).entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .orElseThrow(() -> noMarker(inDoubt, id));
    if (last.getKey().equals(options.topic())) {
      admin.fence(id);
    } else if (last.getValue() < inDoubt.batchId() && options.topic() != null) {
      // The batch in doubt may have been the first that this sink wrote to this topic.
      long first = markers.awaitLastBatch(new Marker(cluster, id, options.topic())).orElse(-1);
      if (first >= inDoubt.batchId()) {
        return true;
      }
    }
    return hasReached(new Marker(cluster, id, last.getKey()), inDoubt);
  }

  private boolean hasReached(Marker marker, InDoubt inDoubt) throws IOException {
    // Try the read that does not wait first, since a busy writer always has a transaction open.
    return markers.lastBatches(marker.id()).getOrDefault(marker.topic(), -1L) >= inDoubt.batchId()
        || markers.awaitLastBatch(marker).orElseThrow(() -> noMarker(inDoubt, marker.id()))
            >= inDoubt.batchId();
  }

  private SegueException noMarker(InDoubt inDoubt, String id) {
    return undecidable(
        inDoubt, "the group `" + id + "` at " + options.connection().servers() + " has no marker");
  }

  private static SegueException undecidable(InDoubt inDoubt, String reason) {
    return new SegueException(
            "cannot tell whether Kafka has batch "
                + inDoubt.batchId()
                + ", which was being written at "
                + inDoubt.time()
                + ": "
                + reason
                + ".")
        .withNote(
            "If `idPrefix`, `guarantee` or the cluster has changed, run once as before, and change it after that.")
        .withNote(
            "If the marker has expired (`offsets.retention.minutes`) or is gone, run once with `guarantee: atLeastOnce` to write the batch again; its rows may then appear twice.");
  }
}
