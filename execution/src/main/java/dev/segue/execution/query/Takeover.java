package dev.segue.execution.query;

import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.checkpoint.state.StateFiles;
import dev.segue.execution.record.CommitRecord;
import dev.segue.model.error.SegueException;
import dev.segue.model.tree.Node;
import dev.segue.model.tree.NodeJson;
import dev.segue.model.tree.NodeWriter;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.Optional;

/**
 * A checkpoint that this run now holds, with its last batch settled.
 *
 * @param job checked against the record that the run resumes from
 * @param sinks the check whose sinks were started
 */
record Takeover(CheckedJob job, CheckedJob sinks, Committer committer) {
  /**
   * Checks a job, and only then takes its checkpoint, so that a refusal leaves the checkpoint as it
   * was.
   */
  static Takeover of(Setting setting, CheckpointLog log, String checkpoint) throws IOException {
    CommitRecord seen = setting.read(log.latest());
    boolean refusesAsFinished = seen.finished() && !setting.options().finish();
    if (refusesAsFinished && seen.pending() == null) {
      throw finished(setting);
    }
    CheckedJob first = JobCheck.check(setting, seen.settled(), checkpoint);
    try {
      for (int rank = 0; rank < seen.state().size() && !StoragePaths.isRemote(checkpoint); rank++) {
        StateFiles.verify(
            setting.storage(),
            StateVersions.folder(checkpoint, rank),
            seen.state().get(rank).version());
      }
      Node initial = log.latest().orElseGet(() -> NodeWriter.write(first.record()));
      Node taken = log.takeOver(initial);
      boolean moved = !NodeJson.compact(taken).equals(NodeJson.compact(initial));
      Committer committer =
          new Committer(
              log,
              checkpoint,
              first,
              moved
                  ? setting.read(Optional.of(taken))
                  : seen.batchId() < 0 && seen.sources().isEmpty() ? first.record() : seen);
      committer.recover();
      CommitRecord resumed = committer.logged().settled();
      if (resumed.finished()
          && !setting.options().finish()
          && committer.logged().prepared() == null) {
        committer.tidy();
        throw finished(setting);
      }
      if (!moved && resumed.batchId() == first.record().batchId()) {
        return new Takeover(first, first, committer);
      }
      try (CheckedJob again = JobCheck.check(setting, resumed, checkpoint)) {
        return new Takeover(again, first, committer);
      }
    } catch (IOException | RuntimeException e) {
      first.close();
      throw e;
    }
  }

  private static SegueException finished(Setting setting) {
    return new SegueException(
        "the checkpoint "
            + setting.job().checkpoint()
            + " is finished: `--finish` closed every window, so later rows would all be late. Use a new checkpoint.");
  }
}
