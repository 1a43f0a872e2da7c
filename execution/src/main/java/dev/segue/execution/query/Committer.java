package dev.segue.execution.query;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.execution.batch.Stages;
import dev.segue.execution.record.CommitRecord;
import dev.segue.execution.task.TaskReport;
import dev.segue.model.connector.DeliveringSink;
import dev.segue.model.connector.StagingSink;
import dev.segue.model.tree.NodeWriter;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The order of a commit, which is what makes output exactly once.
 *
 * <p>Staged output is committed first and published after, and recovery publishes again. Output
 * that leaves before its commit is first logged as prepared, whole, so that recovery can promote,
 * replay or discard that very batch, whatever has changed meanwhile.
 */
final class Committer {
  private static final Logger LOG = LoggerFactory.getLogger(Committer.class);

  private final CheckpointLog log;
  private final Storage storage;
  private final String checkpoint;
  private final CheckedJob job;
  private CommitRecord logged;
  private StagingSink.@Nullable Writers writers;
  private StagingSink.@Nullable Writers rejectWriters;

  /** From the start of a commit until its output is published, nothing staged may be deleted. */
  private boolean unsettled = true;

  Committer(CheckpointLog log, String checkpoint, CheckedJob job, CommitRecord logged) {
    this.log = log;
    this.storage = job.surroundings().storage();
    this.checkpoint = checkpoint;
    this.job = job;
    this.logged = logged;
  }

  /** The last record that is known to be in the log. */
  CommitRecord logged() {
    return logged;
  }

  StagingSink.@Nullable Writers writers() {
    return writers;
  }

  StagingSink.@Nullable Writers rejectWriters() {
    return rejectWriters;
  }

  /**
   * Starts the sinks, publishes what was committed, and settles a prepared batch unless it must be
   * replayed.
   */
  void recover() throws IOException {
    CommitRecord.Prepared prepared = logged.prepared();
    if (job.sink() instanceof DeliveringSink sink) {
      boolean delivered =
          sink.start(
              logged.id(),
              logged.batchId(),
              prepared == null
                  ? null
                  : new DeliveringSink.Prepared(
                      prepared.commit().batchId(), prepared.time(), prepared.note()));
      if (prepared != null && prepared.rows() == null) {
        append(delivered ? prepared.commit() : logged.withOutput(null, null));
      }
    } else {
      writers =
          ((StagingSink) job.sink())
              .start(logged.id(), log.epoch(), pending(CommitRecord.Pending::output));
    }
    if (logged.prepared() == null) {
      startRejects();
    }
  }

  /** Delivers a prepared batch's rows again, if there is one. */
  void replay() throws IOException {
    CommitRecord.Prepared prepared = logged.prepared();
    if (prepared != null) {
      ((DeliveringSink) job.sink())
          .deliver(
              prepared.commit().batchId(),
              StagedRows.read(storage, stagedPath(requireNonNull(prepared.rows()))));
      append(prepared.commit());
      startRejects();
    }
    List<FileInfo> leftovers =
        job.sink() instanceof DeliveringSink ? storage.list(stagedPath("")) : List.of();
    log.verifyHeld();
    for (FileInfo file : leftovers) {
      storage.delete(file.path());
    }
  }

  /** Logs a change that has no output, such as a fixed end. */
  void note(CommitRecord record) throws IOException {
    append(record);
  }

  /** Commits a batch, with its rows if the sink takes them on the coordinator. */
  void commit(CommitRecord record, TaskReport report, Stages.@Nullable Collected rows)
      throws IOException {
    boolean staged = !report.staged().isEmpty() || !report.stagedRejects().isEmpty();
    CommitRecord.Pending pending =
        new CommitRecord.Pending(job.destination(), report.staged(), report.stagedRejects());
    CommitRecord commit = record.withOutput(staged ? pending : null, null);
    unsettled = true;
    String rowsFile =
        rows == null ? null : deliver((DeliveringSink) job.sink(), commit, rows, pending);
    append(commit);
    if (job.sink() instanceof StagingSink sink && !report.staged().isEmpty()) {
      sink.publish(report.staged());
    }
    if (job.rejects() != null && !report.stagedRejects().isEmpty()) {
      job.rejects().publish(report.stagedRejects());
    }
    unsettled = false;
    if (rowsFile != null) {
      storage.delete(stagedPath(rowsFile));
    }
  }

  /**
   * Leaves nothing for the next run to settle, where that is safe. Recovery covers whatever this
   * cannot do.
   */
  void tidy() {
    if (unsettled) {
      return;
    }
    try {
      if (logged.pending() != null) {
        append(logged.withOutput(null, null));
      }
      if (job.sink() instanceof StagingSink sink) {
        sink.discardUnpublished();
      }
      if (job.rejects() != null) {
        job.rejects().discardUnpublished();
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Could not tidy up; the next run does", e);
    }
  }

  /** Returns the file that holds the rows for a replay, if one was written. */
  private @Nullable String deliver(
      DeliveringSink sink, CommitRecord commit, Stages.Collected rows, CommitRecord.Pending pending)
      throws IOException {
    DeliveringSink.Recovery recovery = sink.recovery();
    if (recovery == DeliveringSink.Recovery.ASK && rows.count() == 0) {
      return null;
    }
    String rowsFile = null;
    if (recovery == DeliveringSink.Recovery.REPLAY) {
      rowsFile = commit.batchId() + "-" + log.epoch() + ".rows";
      StagedRows.write(storage, stagedPath(rowsFile), rows.rows());
    }
    if (recovery != DeliveringSink.Recovery.NONE) {
      CommitRecord.Pending nothingYet =
          new CommitRecord.Pending(pending.destination(), List.of(), List.of());
      append(
          logged.withOutput(
              nothingYet,
              new CommitRecord.Prepared(
                  requireNonNull(commit.committedAt()),
                  rowsFile,
                  sink.prepare(commit.batchId(), rows.rows()),
                  commit)));
    }
    sink.deliver(commit.batchId(), rows.rows());
    return rowsFile;
  }

  private void startRejects() throws IOException {
    if (job.rejects() != null) {
      rejectWriters =
          job.rejects().start(logged.id(), log.epoch(), pending(CommitRecord.Pending::rejects));
    }
    unsettled = false;
  }

  private List<String> pending(Function<CommitRecord.Pending, List<String>> part) {
    return logged.pending() == null ? List.of() : part.apply(logged.pending());
  }

  /**
   * After an append that fails, the log may hold either record, so nothing more is written from the
   * old one.
   */
  private void append(CommitRecord record) throws IOException {
    boolean before = unsettled;
    unsettled = true;
    log.append(NodeWriter.write(record));
    logged = record;
    unsettled = before;
  }

  private String stagedPath(String name) {
    return StoragePaths.child(
        checkpoint, name.isEmpty() ? StagedRows.FOLDER : StagedRows.FOLDER + "/" + name);
  }
}
