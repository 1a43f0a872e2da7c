package dev.segue.execution.commit;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.execution.local.BackgroundTask;
import dev.segue.execution.local.BackgroundThreads;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits batches to the log and to the sinks.
 *
 * <p>Every output is staged, then one log entry commits them all, and then each sink takes its
 * part. Recovery repeats the last step. A sink that can be asked whether it has a batch saves the
 * staging for one output: the whole entry is first logged as prepared, and that sink's transaction
 * decides it.
 */
public final class Committer {
  private static final Logger LOG = LoggerFactory.getLogger(Committer.class);

  private final CheckpointLog log;
  private final Storage storage;
  private final Clock clock;
  private final BackgroundThreads background;
  private final String stagedFolder;
  private final List<OpenOutput> outputs;
  private CommitTree last;

  /** The outputs whose sinks have said that they have the last batch. */
  private final Set<String> delivered = new HashSet<>();

  /** From the start of a commit until every sink has its part, nothing staged may be deleted. */
  private boolean unsettled = true;

  /** Whether the log has the last batch only as prepared, though its transaction has committed. */
  private boolean owesEntry;

  public Committer(
      CheckpointLog log,
      String checkpoint,
      ConnectorContext context,
      BackgroundThreads background,
      List<OpenOutput> outputs,
      CommitRecord logged) {
    this.log = log;
    this.storage = context.storage();
    this.clock = context.clock();
    this.stagedFolder = StoragePaths.child(checkpoint, "staged");
    this.background = background;
    this.outputs = outputs;
    last = CommitTree.of(logged);
  }

  /** The last record that is known to count. */
  public CommitRecord logged() {
    return last.record();
  }

  public List<OpenOutput> outputs() {
    return outputs;
  }

  public OpenOutput output(String id) {
    return outputs.stream().filter(output -> output.id().equals(id)).findFirst().orElseThrow();
  }

  /** What an output's sink is told as it starts. */
  public Sink.Run runOf(OpenOutput output, Sink.@Nullable InDoubt inDoubt) {
    return new Sink.Run(
        output.queryId(logged().id()),
        log.epoch(),
        inDoubt == null ? logged().batchId() : inDoubt.batchId() - 1,
        inDoubt);
  }

  /**
   * Starts the sinks, decides a prepared batch, and gives them what their writers staged for the
   * last one.
   */
  public void recover() throws IOException {
    CommitRecord.Prepared prepared = logged().prepared();
    if (prepared != null) {
      boolean counts =
          start(
              output(prepared.output()),
              new Sink.InDoubt(prepared.commit().batchId(), prepared.time(), prepared.note()));
      append(
          CommitTree.of(
              counts
                  ? prepared.commit()
                  : logged().withOutput(unstaged(logged().pending()), null)));
    }
    for (OpenOutput output : outputs) {
      CommitRecord.Pending owed =
          logged().pending().stream()
              .filter(each -> each.output().equals(output.id()))
              .findFirst()
              .orElse(null);
      boolean isInDoubt = owed != null && (owed.rows() != null || !owed.staged().isEmpty());
      if (prepared == null || !prepared.output().equals(output.id())) {
        Sink.InDoubt inDoubt =
            owed != null && isInDoubt
                ? new Sink.InDoubt(
                    logged().batchId(), requireNonNull(logged().committedAt()), owed.note())
                : null;
        if (start(output, inDoubt)) {
          delivered.add(output.id());
        }
      }
      if (owed != null && !owed.staged().isEmpty() && !delivered.contains(output.id())) {
        output.sink().commit(Sink.Commit.ofStaged(logged().batchId(), owed.staged()));
      }
      output.sink().discardUncommitted();
    }
    unsettled = owesRows();
  }

  /** Whether the last batch has rows in the checkpoint that a sink may not have. */
  public boolean owesRows() {
    return logged().pending().stream().anyMatch(owed -> owed.rows() != null);
  }

  /** Ends recovery by delivering those rows again. It may run a user's code. */
  public void replay() throws IOException {
    if (owesRows()) {
      for (CommitRecord.Pending owed : logged().pending()) {
        if (owed.rows() != null && !delivered.contains(owed.output())) {
          try (StagedRows rows =
              StagedRows.open(storage, StoragePaths.child(stagedFolder, owed.rows()))) {
            output(owed.output()).sink().commit(Sink.Commit.ofRows(logged().batchId(), rows));
          }
        }
      }
      note(logged());
    }
    unsettled = false;
    List<FileInfo> leftovers = storage.list(stagedFolder);
    log.verifyHeld();
    for (FileInfo file : leftovers) {
      storage.delete(file.path());
    }
  }

  /** Logs a change that has no output, such as a fixed end. */
  public void note(CommitRecord record) throws IOException {
    append(CommitTree.of(record.withOutput(waiting(), null)));
  }

  /**
   * Commits a batch.
   *
   * @param rows those of each output whose sink has no writers
   * @param files those that the batch's tasks wrote
   * @param mayOweEntry whether a batch that a transaction has decided may wait for the next entry,
   *     which then logs it too
   */
  public void commit(
      CommitRecord record,
      TaskReport report,
      Map<String, Iterable<Batch>> rows,
      TaskRunner.Unsynced files,
      boolean mayOweEntry)
      throws IOException {
    unsettled = true;
    Map<OpenOutput, Sink.Commit> later = new LinkedHashMap<>();
    List<CommitRecord.Pending> pending = new ArrayList<>();
    OpenOutput decider = null;
    for (OpenOutput output : outputs) {
      TaskReport.SinkReport written = report.sink(output.id());
      Sink.Commit batch =
          new Sink.Commit(
              record.batchId(), written.staged(), rows.getOrDefault(output.id(), List.of()));
      Sink.Recovery recovery = output.sink().recovery();
      boolean hasRows = rows.containsKey(output.id());
      if (hasRows
          ? recovery == Sink.Recovery.ASK && written.rows() == 0
          : written.staged().isEmpty()) {
        continue;
      }
      if (hasRows && recovery == Sink.Recovery.ASK && decider == null) {
        decider = output;
        continue;
      }
      files.await();
      if (recovery == Sink.Recovery.NONE) {
        output.sink().commit(batch);
      } else {
        pending.add(
            new CommitRecord.Pending(
                output.id(),
                output.destination(),
                batch.staged(),
                hasRows ? stage(batch, pending.size()) : null,
                output.sink().prepare(batch)));
        later.put(output, batch);
      }
    }
    waiting().stream()
        .filter(owed -> !later.containsKey(output(owed.output())))
        .forEach(pending::add);
    CommitTree commit = CommitTree.of(record.withOutput(pending, null));
    if (decider == null) {
      files.await();
    } else {
      decide(
          decider,
          commit,
          Sink.Commit.ofRows(record.batchId(), requireNonNull(rows.get(decider.id()))),
          files);
    }
    if (mayOweEntry && decider != null && later.isEmpty()) {
      last = commit;
      owesEntry = true;
    } else {
      append(commit);
    }
    deliver(later);
    publishWhatIsDue();
  }

  /** Logs the last batch, if no entry has. Recovery then need not ask its sink. */
  public void logOwedEntry() throws IOException {
    if (owesEntry && !unsettled) {
      append(last);
    }
  }

  /** When a sink next wants to show the committed rows that it keeps out of sight. */
  public Optional<Instant> nextPublication() {
    return outputs.stream()
        .flatMap(output -> output.sink().publishesAt().stream())
        .min(Comparator.naturalOrder());
  }

  public void publishWhatIsDue() throws IOException {
    publishBy(clock.instant());
  }

  /** Shows all committed rows, at a clean stop. */
  public void publishAll() throws IOException {
    publishBy(Instant.MAX);
  }

  /**
   * Leaves nothing for the next run to settle, where that is safe. Recovery covers whatever this
   * cannot do.
   */
  public void tidy() {
    if (unsettled) {
      return;
    }
    try {
      if (owesEntry || !logged().pending().equals(waiting())) {
        note(logged());
      }
      for (OpenOutput output : outputs) {
        output.sink().discardUncommitted();
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Could not tidy up; the next run does", e);
    }
  }

  private boolean start(OpenOutput output, Sink.@Nullable InDoubt inDoubt) throws IOException {
    return output.sink().start(runOf(output, inDoubt));
  }

  /**
   * The prepared entry may be durable before the files that it names, since nothing reads those
   * unless the transaction has committed.
   */
  private void decide(
      OpenOutput decider, CommitTree commit, Sink.Commit batch, TaskRunner.Unsynced files)
      throws IOException {
    List<CommitRecord.Pending> pending = new ArrayList<>(waiting());
    pending.add(destinationOf(decider));
    CommitTree prepared =
        last.preparing(commit, decider.id(), decider.sink().prepare(batch), pending);
    BackgroundTask logging = background.start(() -> append(prepared));
    try {
      decider.sink().begin(batch);
      files.await();
    } finally {
      // If both fail, the log's failure says more, as when another run has taken over.
      logging.await();
    }
    decider.sink().commit(batch);
  }

  /** Rows are delivered again after a crash, so the log then says that they have arrived. */
  private void deliver(Map<OpenOutput, Sink.Commit> batches) throws IOException {
    for (Map.Entry<OpenOutput, Sink.Commit> batch : batches.entrySet()) {
      batch.getKey().sink().commit(batch.getValue());
    }
    List<String> files =
        logged().pending().stream().flatMap(owed -> Stream.ofNullable(owed.rows())).toList();
    if (!files.isEmpty()) {
      note(logged());
    }
    unsettled = false;
    for (String file : files) {
      storage.delete(StoragePaths.child(stagedFolder, file));
    }
  }

  private String stage(Sink.Commit batch, int number) throws IOException {
    String name = batch.batchId() + "-" + log.epoch() + "-" + number + ".rows";
    StagedRows.write(storage, StoragePaths.child(stagedFolder, name), batch.rows());
    return name;
  }

  private void publishBy(Instant time) throws IOException {
    for (OpenOutput output : outputs) {
      if (output.sink().publishesAt().filter(due -> !due.isAfter(time)).isPresent()) {
        log.verifyHeld();
        output.sink().publish();
      }
    }
  }

  /** An output with rows out of sight stays pending, so that a job cannot leave them there. */
  private List<CommitRecord.Pending> waiting() {
    return outputs.stream()
        .filter(output -> output.sink().publishesAt().isPresent())
        .map(Committer::destinationOf)
        .toList();
  }

  /** Rows that wait out of sight still do so after a batch is given up. */
  private static List<CommitRecord.Pending> unstaged(List<CommitRecord.Pending> pending) {
    return pending.stream().filter(owed -> owed.staged().isEmpty() && owed.rows() == null).toList();
  }

  private static CommitRecord.Pending destinationOf(OpenOutput output) {
    return new CommitRecord.Pending(output.id(), output.destination(), List.of(), null, null);
  }

  /**
   * After an append that fails, the log may hold either record, so nothing more is written from the
   * old one.
   */
  private void append(CommitTree next) throws IOException {
    boolean before = unsettled;
    unsettled = true;
    log.append(next.tree());
    last = next;
    owesEntry = false;
    unsettled = before;
  }
}
