package dev.segue.execution.query;

import dev.segue.execution.preview.Sample;
import dev.segue.job.Job;
import dev.segue.job.Trigger;
import dev.segue.job.run.JobPreview;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.TestHooks;
import dev.segue.spi.error.SegueException;
import java.time.Duration;
import java.util.function.Consumer;

/** Runs a job to its finish on a sample, in this process, with a checkpoint that ends with it. */
final class PreviewRun {
  private PreviewRun() {}

  static JobPreview run(
      Job job, RunOptions options, TestHooks hooks, Sample sample, Consumer<String> warnings) {
    Job once =
        new Job(
            job.name(),
            job.folder(),
            job.params(),
            job.streams(),
            job.tables(),
            job.outputs(),
            null,
            new Trigger.AvailableNow(),
            job.rejects(),
            Duration.ZERO,
            job.hadoop());
    QueryObserver observer =
        new QueryObserver() {
          @Override
          public void warned(String message) {
            warnings.accept(message);
          }
        };
    RunningQuery query =
        QueryThread.start(
            once,
            options.toBuilder().master(null).maxBatches(Long.MAX_VALUE).finish(true).build(),
            hooks,
            observer,
            sample);
    try {
      query.awaitEnd(Duration.ofNanos(Long.MAX_VALUE));
    } catch (InterruptedException e) {
      query.requestStop();
      Thread.currentThread().interrupt();
      throw new SegueException("the preview was interrupted.", e);
    }
    SegueException failure = query.failure().orElse(null);
    if (failure == null) {
      return new JobPreview(sample.outputs(), query.status(), sample.cutShort());
    }
    throw sample.cutShort().isEmpty() || query.status().variables().entries().isEmpty()
        ? failure
        : failure.withNote(
            "The exports came from only the start of "
                + String.join(", ", sample.cutShort())
                + ", so a run may go otherwise.");
  }
}
