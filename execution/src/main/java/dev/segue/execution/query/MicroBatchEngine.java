package dev.segue.execution.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.execution.inspect.CheckpointInspector;
import dev.segue.execution.preview.Sample;
import dev.segue.execution.start.CheckedJob;
import dev.segue.execution.start.JobCheck;
import dev.segue.execution.start.QueryContext;
import dev.segue.job.Job;
import dev.segue.job.Output;
import dev.segue.job.run.Engine;
import dev.segue.job.run.JobPreview;
import dev.segue.job.run.PlanSummary;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.StoredQuery;
import dev.segue.job.run.TestHooks;
import dev.segue.planner.context.Secrets;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.OutputMode;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Implements the engine's entry points: it analyses jobs, starts queries and reads their status.
 */
public final class MicroBatchEngine implements Engine {
  private final TestHooks hooks;

  public MicroBatchEngine() {
    this(TestHooks.NONE);
  }

  private MicroBatchEngine(TestHooks hooks) {
    this.hooks = hooks;
  }

  @Override
  public Engine withHooks(TestHooks given) {
    return new MicroBatchEngine(given);
  }

  @Override
  public PlanSummary describe(Job job, RunOptions options) {
    Output output = job.outputs().get(0);
    SegueException first = null;
    // The output mode is not chosen yet, so take the first that the stream supports.
    for (OutputMode mode : OutputMode.values()) {
      try {
        return within(
            job.withOutputs(List.of(new Output(output.name(), output.from(), output.to(), mode))),
            options,
            JobCheck::describe);
      } catch (SegueException e) {
        first = requireNonNullElse(first, e);
      }
    }
    throw requireNonNull(first);
  }

  @Override
  public PlanSummary check(Job job, RunOptions options) {
    return within(
        job,
        options,
        query -> {
          Optional<Node> latest =
              job.checkpoint() == null
                  ? Optional.empty()
                  : CheckpointLog.peek(query.storage(), query.resolve(job.checkpoint()));
          try (CheckedJob checked = JobCheck.check(query, query.read(latest).settled(), null)) {
            checked.notices().forEach(query.planner()::warn);
            return checked.summary();
          }
        });
  }

  @Override
  public RunningQuery start(Job job, RunOptions options, QueryObserver observer) {
    RunningQuery query = QueryThread.start(job, hooks.adjust(options), hooks, observer, null);
    hooks.started(query);
    return query;
  }

  @Override
  public JobPreview preview(Job job, RunOptions options, int rows, Consumer<String> warnings) {
    return PreviewRun.run(job, options, hooks, new Sample(rows), warnings);
  }

  @Override
  public StoredQuery checkpoint(String folder, Map<String, String> hadoop, RunOptions options) {
    return new CheckpointInspector(StoragePaths.resolve("", folder), hadoop, options, hooks);
  }

  private interface Inspection {
    PlanSummary run(QueryContext query) throws IOException;
  }

  private PlanSummary within(Job job, RunOptions options, Inspection inspection) {
    List<String> warnings = new ArrayList<>();
    Secrets secrets = new Secrets(job);
    try (QueryContext query =
        new QueryContext(
            job, options, hooks, secrets, warning -> warnings.add(secrets.redact(warning)), null)) {
      PlanSummary summary = inspection.run(query);
      warnings.addAll(summary.warnings());
      return new PlanSummary(summary.text(), summary.outputs(), warnings);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw secrets.redact(Failures.explain(e));
    }
  }
}
