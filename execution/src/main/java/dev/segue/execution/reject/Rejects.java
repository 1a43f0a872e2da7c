package dev.segue.execution.reject;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.OutputRecord;
import dev.segue.execution.task.BatchInfo;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.WorkerProcess;
import dev.segue.formats.json.JsonEncoder;
import dev.segue.planner.context.Secrets;
import dev.segue.planner.graph.Step;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.StructBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One task's bad records, and the rows that its steps set aside. They are staged like any output,
 * and so appear exactly once.
 */
public final class Rejects implements Closeable {
  /** The columns of a reject. */
  public static final StructType SCHEMA =
      new StructType(
          Stream.of("reason", "source", "position", "record", "message")
              .map(name -> new Field(name, Primitive.STRING))
              .toList());

  /** Passes over bad records, for a read beside the one that reports them. */
  public static final ReadProblems IGNORED =
      new ReadProblems() {
        @Override
        public void malformed(String position, String record, String message) {}

        @Override
        public void unknownField(String name, String position) {}
      };

  private static final int MOST_PENDING_CHARS = 1 << 20;

  private final BatchInfo batch;
  private final int task;
  private final WorkerProcess worker;
  private final Task.Blocks blocks;
  private final TaskReport report;
  private final StructBuilder pending = new StructBuilder(SCHEMA, 16);
  private final List<Long> passedOver = new ArrayList<>();
  private long pendingChars;
  private @Nullable SinkWriter writer;
  private @Nullable Secrets secrets;

  public Rejects(
      BatchInfo batch, int task, WorkerProcess worker, Task.Blocks blocks, TaskReport report) {
    this.batch = batch;
    this.task = task;
    this.worker = worker;
    this.blocks = blocks;
    this.report = report;
  }

  /** Where a source's splits report. */
  public ReadProblems of(String source) {
    return new ReadProblems() {
      @Override
      public void malformed(String position, String record, String message) {
        malformed(position, record, message, "Fix the record and run again");
      }

      @Override
      public void malformed(String position, String record, String message, String remedy) {
        if (batch.stopsAtBadRows()) {
          throw new SegueException(position + ": " + message)
              .withNote(
                  remedy
                      + ", or set `rejects` to a folder for such records. Nothing committed is lost.");
        }
        report.countMalformed();
        add("malformed", source, position, record, message);
      }

      @Override
      public void unknownField(String name, String position) {
        report.source(source).unknownFields().putIfAbsent(name, position);
      }
    };
  }

  /**
   * Counts and keeps rows of a step's input. Those that the history has too are not late, but
   * overlap.
   */
  public void setAside(
      Step step, int input, Rejection reason, StructType columns, Batch given, String message)
      throws IOException {
    Batch fresh = reason == Rejection.LATE ? batch.overlap().removeFrom(given) : given;
    if (fresh.size() == 0) {
      return;
    } else if (batch.rejects() == null) {
      Origin origin = fresh.origin();
      if (origin != null && origin.positions() != null) {
        Arrays.stream(origin.positions(), 0, fresh.size()).forEach(passedOver::add);
      }
      return;
    }
    report.step(step.id()).countRejected(reason, fresh.size());
    RejectedRows rejected =
        new RejectedRows(
            step.id(),
            input,
            reason,
            step.name() + ": " + withoutSecrets(message),
            fresh.withColumns(fresh.columns().subList(0, columns.size())));
    if (rejected.canBeCompleted(columns)) {
      report.step(step.id()).partlyRead().add(input);
      report.write(blocks, BlockId.PARTLY_READ_REJECTS, rejected.toPage());
    } else {
      keep(rejected, columns);
    }
  }

  /** Outside a batch, the positions of the rows that were set aside since the last call. */
  public List<Long> takePassedOver() {
    List<Long> positions = List.copyOf(passedOver);
    passedOver.clear();
    return positions;
  }

  /** Stages what is left. */
  public void finish() throws IOException {
    flush();
    if (writer != null) {
      report.sink(OutputRecord.REJECTS).addStaged(task, writer);
    }
  }

  @Override
  public void close() throws IOException {
    if (writer != null) {
      writer.close();
    }
  }

  void keep(RejectedRows rejected, StructType columns) {
    // Leave out the columns that were never read, just as null values are left out.
    int[] known =
        IntStream.range(0, columns.size())
            .filter(column -> !(rejected.rows().column(column) instanceof NullVector))
            .toArray();
    JsonEncoder encoder =
        new JsonEncoder(
            new StructType(IntStream.of(known).mapToObj(columns.fields()::get).toList()));
    Batch rows =
        rejected.rows().withColumns(IntStream.of(known).mapToObj(rejected.rows()::column).toList());
    Origin origin = rows.origin();
    String reason = Scalars.spell(rejected.reason());
    ByteWriter json = new ByteWriter(256);
    for (int row = 0; row < rows.size(); row++) {
      json.resize(0);
      encoder.write(rows, row, json);
      add(
          reason,
          origin == null ? null : origin.source(),
          origin == null ? null : origin.describe(row),
          new String(json.array(), 0, json.size(), UTF_8),
          rejected.message());
    }
  }

  /** A failure quotes the values that an expression was given, which may come from params. */
  private String withoutSecrets(String message) {
    if (secrets == null) {
      secrets = new Secrets(new Variables(worker.planner().settings().params()));
    }
    return secrets.redact(message);
  }

  private void add(
      String reason,
      @Nullable String source,
      @Nullable String position,
      String record,
      String message) {
    pending.appendValue(Arrays.asList(reason, source, position, record, message));
    pendingChars += record.length() + message.length();
    if (pendingChars > MOST_PENDING_CHARS) {
      try {
        flush();
      } catch (IOException e) {
        throw Failures.explain(e).fatal();
      }
    }
  }

  private void flush() throws IOException {
    if (pending.size() == 0) {
      return;
    }
    if (writer == null) {
      writer = requireNonNull(batch.rejects()).open(worker.workerFor("rejects"), batch.id(), task);
    }
    writer.write(pending.buildBatch());
    pendingChars = 0;
  }
}
