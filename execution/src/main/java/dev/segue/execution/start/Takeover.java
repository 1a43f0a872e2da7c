package dev.segue.execution.start;

import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.execution.commit.Committer;
import dev.segue.execution.state.StateVersions;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.Optional;

/**
 * The result of taking over a checkpoint: this run holds it, and the previous run's last batch is
 * resolved.
 *
 * @param job checked against the record that the run resumes from
 * @param sinks the check whose sinks were started
 */
public record Takeover(CheckedJob job, CheckedJob sinks, Committer committer) {
  /**
   * Checks a job, and only then takes its checkpoint, so that a refusal leaves the checkpoint as it
   * was.
   */
  public static Takeover of(QueryContext query, CheckpointLog log, String checkpoint)
      throws IOException {
    CommitRecord seen = query.read(log.latest());
    boolean refusesAsFinished = seen.finished() && !query.options().finish();
    if (refusesAsFinished && seen.pending().isEmpty()) {
      throw finished(query);
    }
    CheckedJob first = JobCheck.check(query, seen.settled(), checkpoint);
    try {
      if (!StoragePaths.isRemote(checkpoint)) {
        StateVersions.verify(seen.state(), query.storage(), checkpoint);
      }
      Node initial = log.latest().orElseGet(() -> NodeWriter.write(first.record()));
      Node taken = log.takeOver(initial);
      boolean moved = !NodeJson.compact(taken).equals(NodeJson.compact(initial));
      Committer committer =
          new Committer(
              log,
              checkpoint,
              query.planner(),
              query.background(),
              first.outputs(),
              moved
                  ? query.read(Optional.of(taken))
                  : seen.batchId() < 0 && seen.sources().isEmpty() ? first.record() : seen);
      committer.recover();
      CommitRecord resumed = committer.logged().settled();
      if (resumed.finished() && !query.options().finish() && !committer.owesRows()) {
        committer.publishAll();
        committer.tidy();
        throw finished(query);
      }
      if (!moved && resumed.batchId() == first.record().batchId()) {
        return new Takeover(first, first, committer);
      }
      try (CheckedJob again = JobCheck.check(query, resumed, checkpoint)) {
        return new Takeover(again, first, committer);
      }
    } catch (IOException | RuntimeException e) {
      first.close();
      throw e;
    }
  }

  private static SegueException finished(QueryContext query) {
    return new SegueException(
        "the checkpoint "
            + query.job().checkpoint()
            + " is finished: `--finish` closed every window, so later rows would all be late. Use a new checkpoint.");
  }
}
