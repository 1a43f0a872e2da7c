package dev.segue.execution.commit;

import dev.segue.checkpoint.record.OutputRecord;
import dev.segue.execution.pipeline.OutputContext;
import dev.segue.planner.context.Fingerprints;
import dev.segue.spi.sink.Sink;

/**
 * An output's sink, or that of the rejects.
 *
 * @param id what the checkpoint knows it by
 * @param destination names its folders and those of the rejects, to tell whether they have changed
 */
public record OpenOutput(String id, Sink sink, OutputContext context, String destination) {
  /**
   * What its sink knows the query by. Two outputs may share a topic, so each named one has its own.
   * It holds a digest of the name, since a sink may append a topic, and `a` with `b-c` must differ
   * from `a-b` with `c`.
   */
  public String queryId(String checkpointId) {
    return id.isEmpty() || isRejects() ? checkpointId : checkpointId + "-" + Fingerprints.of(id);
  }

  public boolean isRejects() {
    return id.equals(OutputRecord.REJECTS);
  }
}
