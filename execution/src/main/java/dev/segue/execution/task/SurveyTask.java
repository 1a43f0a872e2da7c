package dev.segue.execution.task;

import dev.segue.model.connector.EventTime;
import dev.segue.model.connector.ReadProblems;
import dev.segue.model.connector.Split;
import dev.segue.model.tree.Node;
import dev.segue.model.vector.Batch;
import dev.segue.model.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * Reads splits ahead of their turn, for nothing but the least event time of each of their batches.
 */
public record SurveyTask(String source, List<Split> splits, TimeProbe probe) implements Task {
  @Override
  public List<BlockId> inputs() {
    return List.of();
  }

  @Override
  public TaskReport run(WorkerProcess worker, Blocks blocks) throws IOException {
    TaskReport report = new TaskReport();
    Function<Batch, Vector> time = probe.compile(worker.surroundings().environment(() -> 0));
    for (Split split : splits) {
      LongStream.Builder least = LongStream.builder();
      Node result =
          split.read(
              worker.forSource(source),
              new Lenient(),
              rows -> {
                EventTimes times = new EventTimes();
                if (rows.size() > 0) {
                  times.add(time.apply(rows), null, Long.MAX_VALUE);
                }
                least.add(times.least());
              });
      report.surveys().add(new EventTime.Survey(least.build().toArray(), result));
    }
    return report;
  }

  /** A bad record is reported when its batch reads it. */
  private static final class Lenient implements ReadProblems {
    @Override
    public void malformed(String position, String record, String message) {}

    @Override
    public void unknownField(String name, String position) {}
  }
}
