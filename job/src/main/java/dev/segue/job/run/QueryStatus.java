package dev.segue.job.run;

import dev.segue.spi.option.Node;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a query stands. Its tree is the output of {@code status --json}.
 *
 * @param batchId the last committed batch, or -1
 * @param variables exports and carried loop variables
 * @param gaps data that was gone, and was passed over
 * @param steps the graph, inputs first, with the rows of all runs
 * @param alive whether a run holds the checkpoint; null if that cannot be told
 */
public record QueryStatus(
    String id,
    String name,
    long batchId,
    @Nullable Instant committedAt,
    @Nullable Instant watermark,
    boolean finished,
    long stateRows,
    long lateRows,
    long malformedRows,
    long rowsWithoutEventTime,
    long failedRows,
    Node.Entries variables,
    List<SequenceStatus> sequences,
    List<Seam> seams,
    List<String> gaps,
    List<StepStatus> steps,
    List<SourceStatus> sources,
    @Nullable Boolean alive,
    @Nullable LastError lastError) {

  /** This status, with what is known of the runs. */
  public QueryStatus withRun(@Nullable Boolean isAlive, @Nullable LastError error) {
    return new QueryStatus(
        id,
        name,
        batchId,
        committedAt,
        watermark,
        finished,
        stateRows,
        lateRows,
        malformedRows,
        rowsWithoutEventTime,
        failedRows,
        variables,
        sequences,
        seams,
        gaps,
        steps,
        sources,
        isAlive,
        error);
  }
}
