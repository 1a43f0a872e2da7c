package dev.segue.execution.task;

import dev.segue.execution.reject.Rejects;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Reads splits in advance, only to find the least event time in each of their batches. */
public record SurveyTask(String source, List<Split> splits, SourceExpression probe)
    implements Task {
  @Override
  public List<BlockId> inputs() {
    return List.of();
  }

  @Override
  public TaskReport run(WorkerProcess worker, Blocks blocks) throws IOException {
    TaskReport report = new TaskReport();
    Function<Batch, Vector> time = probe.compile(worker.planner().environment(() -> 0));
    for (Split split : splits) {
      LongStream.Builder least = LongStream.builder();
      Node result =
          split.read(
              worker.forSource(source),
              Rejects.IGNORED,
              rows -> {
                EventTimes times = new EventTimes();
                if (rows.size() > 0) {
                  times.add(time.apply(rows), null, Long.MAX_VALUE);
                }
                least.add(times.least());
              });
      report.results().add(new EventTime.Survey(least.build().toArray(), result));
    }
    return report;
  }
}
