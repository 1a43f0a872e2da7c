package dev.segue.execution.query;

import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.model.error.Failures;
import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.model.plan.Component;
import dev.segue.model.plan.Job;
import dev.segue.model.plan.OutputMode;
import dev.segue.model.plan.Pace;
import dev.segue.model.plan.StreamPlan;
import dev.segue.model.query.Engine;
import dev.segue.model.query.PlanSummary;
import dev.segue.model.query.QueryObserver;
import dev.segue.model.query.QueryStatus;
import dev.segue.model.query.RunOptions;
import dev.segue.model.query.RunningQuery;
import dev.segue.model.tree.Node;
import dev.segue.planner.analysis.Secrets;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import dev.segue.storage.Stores;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The engine. */
public final class MicroBatchEngine implements Engine {
  @Override
  public PlanSummary describe(
      StreamPlan stream,
      String folder,
      Map<String, Expression.Literal> params,
      Map<String, String> hadoop,
      RunOptions options) {
    Job job =
        new Job(
            "",
            folder,
            params,
            stream,
            new Component("console", Node.Entries.EMPTY),
            null,
            new Pace.Automatic(),
            OutputMode.APPEND,
            null,
            Duration.ZERO,
            hadoop);
    return within(job, options, setting -> JobCheck.describe(setting));
  }

  @Override
  public PlanSummary check(Job job, RunOptions options) {
    return within(
        job,
        options,
        setting -> {
          Optional<Node> latest =
              job.checkpoint() == null
                  ? Optional.empty()
                  : CheckpointLog.peek(setting.storage(), setting.resolve(job.checkpoint()));
          try (CheckedJob checked = JobCheck.check(setting, setting.read(latest).settled(), null)) {
            return checked.summary();
          }
        });
  }

  @Override
  public RunningQuery start(Job job, RunOptions options, QueryObserver observer) {
    return QueryThread.start(job, options, observer);
  }

  @Override
  public QueryStatus status(String checkpoint, RunOptions options) {
    try (Storage storage =
        options.storage() == null ? Stores.open(Map.of()) : options.storage().open(Map.of())) {
      String folder = StoragePaths.resolve("", checkpoint);
      Node latest =
          CheckpointLog.peek(storage, folder)
              .orElseThrow(() -> new SegueException("there is no checkpoint in " + checkpoint));
      return Setting.read(latest, folder).status();
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }

  private interface Inspection {
    PlanSummary run(Setting setting) throws IOException;
  }

  private static PlanSummary within(Job job, RunOptions options, Inspection inspection) {
    List<String> warnings = new ArrayList<>();
    Secrets secrets = new Secrets(job);
    try (Setting setting =
        new Setting(job, options, secrets, warning -> warnings.add(secrets.redact(warning)))) {
      PlanSummary summary = inspection.run(setting);
      warnings.addAll(summary.warnings());
      return new PlanSummary(summary.text(), summary.output(), warnings);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw secrets.redact(Failures.explain(e));
    }
  }
}
