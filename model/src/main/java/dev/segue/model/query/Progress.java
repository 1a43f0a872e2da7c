package dev.segue.model.query;

import dev.segue.model.connector.Backlog;
import dev.segue.model.tree.Node;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One batch. Its tree is a line of {@code --progress}, with Spark's names for Spark's fields.
 *
 * @param eventTime {@code min}, {@code avg}, {@code max} and {@code watermark}, where known
 * @param watermarkHeldBy the file or partition that keeps the watermark back, if one does
 */
public record Progress(
    String id,
    String runId,
    String name,
    Instant timestamp,
    long batchId,
    long batchDuration,
    long numInputRows,
    double inputRowsPerSecond,
    double processedRowsPerSecond,
    Map<String, Long> durationMs,
    Map<String, Instant> eventTime,
    List<StateProgress> stateOperators,
    List<SourceProgress> sources,
    SinkProgress sink,
    List<SequenceStatus> sequences,
    Node.Entries variables,
    long numMalformedRows,
    @Nullable String watermarkHeldBy) {

  /** One stateful step. */
  public record StateProgress(
      String operatorName,
      long numRowsTotal,
      long numRowsUpdated,
      long numRowsRemoved,
      long numRowsDroppedByWatermark,
      long memoryUsedBytes,
      Map<String, Long> customMetrics) {}

  /**
   * One source, active or not.
   *
   * @param backlog what is left after the batch; null unless the source is active
   */
  public record SourceProgress(
      String description,
      @Nullable Node startOffset,
      @Nullable Node endOffset,
      long numInputRows,
      double inputRowsPerSecond,
      double processedRowsPerSecond,
      @Nullable Backlog backlog) {}

  /**
   * The sink.
   *
   * @param metrics what its writers counted
   */
  public record SinkProgress(String description, long numOutputRows, Map<String, Long> metrics) {
    /** The metric of the values that got an apostrophe, so that a spreadsheet does not run them. */
    public static final String ESCAPED_FORMULAS = "numEscapedFormulas";
  }
}
