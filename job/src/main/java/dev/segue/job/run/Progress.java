package dev.segue.job.run;

import dev.segue.spi.option.Node;
import dev.segue.spi.source.Backlog;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One batch. Its tree is a line of {@code --progress}, with Spark's names for Spark's fields.
 *
 * @param eventTime {@code min}, {@code avg}, {@code max} and {@code watermark}, where known
 * @param sink all outputs together
 * @param outputs each output by name, in a job that names them
 * @param watermarkHeldBy the file, partition or quiet input that keeps the watermark back, if one
 *     does
 * @param steps the graph, inputs first, with this batch's rows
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
    Map<String, SinkProgress> outputs,
    List<SequenceStatus> sequences,
    Node.Entries variables,
    long numMalformedRows,
    long numRowsWithoutEventTime,
    long numFailedRows,
    @Nullable String watermarkHeldBy,
    List<StepStatus> steps) {

  /**
   * One stateful step.
   *
   * @param name what the job calls it
   */
  public record StateProgress(
      String operatorName,
      @Nullable String name,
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
  public record SinkProgress(String description, long numOutputRows, Map<String, Long> metrics) {}
}
