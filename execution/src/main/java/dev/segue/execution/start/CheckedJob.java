package dev.segue.execution.start;

import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.execution.commit.OpenOutput;
import dev.segue.job.run.PlanSummary;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.spi.connector.Resources;
import java.io.Closeable;
import java.util.List;

/**
 * A job that has passed every check, with its plan and its checkpoint's record.
 *
 * @param written its plan before any rewrite, in which a sequence's children have just their own
 *     steps
 * @param plan the plan that runs
 * @param folders all that its sources and sinks read and write
 * @param record the checkpoint's record, fitted to the job
 * @param notices what the run warns of as it starts, such as changes since the last one
 */
public record CheckedJob(
    PlanGraph written,
    PlanGraph plan,
    List<OpenOutput> outputs,
    List<String> folders,
    CommitRecord record,
    PlanSummary summary,
    List<String> notices)
    implements Closeable {
  @Override
  public void close() {
    outputs.forEach(output -> Resources.discard(output.sink()));
  }
}
