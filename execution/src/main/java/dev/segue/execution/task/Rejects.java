package dev.segue.execution.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.json.JsonEncoder;
import dev.segue.model.bytes.ByteWriter;
import dev.segue.model.connector.ReadProblems;
import dev.segue.model.connector.StagingSink;
import dev.segue.model.error.Failures;
import dev.segue.model.error.SegueException;
import dev.segue.model.text.Timestamps;
import dev.segue.model.type.Field;
import dev.segue.model.type.Primitive;
import dev.segue.model.type.StructType;
import dev.segue.model.vector.Batch;
import dev.segue.model.vector.Origin;
import dev.segue.model.vector.StructBuilder;
import dev.segue.planner.analysis.Step;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One task's bad and late records. They are staged like any output, and so appear exactly once. */
public final class Rejects implements Closeable {
  /** The columns of a reject. */
  public static final StructType SCHEMA =
      new StructType(
          Stream.of("reason", "source", "position", "record", "message")
              .map(name -> new Field(name, Primitive.STRING))
              .toList());

  private static final int MOST_PENDING_CHARS = 1 << 20;

  private final BatchInfo batch;
  private final int task;
  private final WorkerProcess worker;
  private final TaskReport report;
  private final StructBuilder pending = new StructBuilder(SCHEMA, 16);
  private long pendingChars;
  private StagingSink.@Nullable Writer writer;

  Rejects(BatchInfo batch, int task, WorkerProcess worker, TaskReport report) {
    this.batch = batch;
    this.task = task;
    this.worker = worker;
    this.report = report;
  }

  /** Where a source's splits report. */
  ReadProblems of(String source) {
    return new ReadProblems() {
      @Override
      public void malformed(String position, String record, String message) {
        if (batch.stopsAtBadRecords()) {
          throw new SegueException(position + ": " + message)
              .withNote(
                  "Fix the record and run again, or set `rejects` to a folder for such records. Nothing committed is lost.");
        }
        report.malformedRows++;
        add("malformed", source, position, record, message);
      }

      @Override
      public void unknownField(String name, String position) {
        report.source(source).unknownFields.putIfAbsent(name, position);
      }
    };
  }

  void late(Step.Defined step, Batch dropped) {
    Batch rows = batch.overlap().removeFrom(dropped);
    report.state(((Step.Stateful) step.role()).rank()).late += rows.size();
    if (rows.size() == 0) {
      return;
    }
    String message =
        step.name()
            + ": the watermark had reached "
            + Timestamps.formatIso(batch.watermarks().late());
    JsonEncoder encoder = new JsonEncoder(step.input().schema());
    Batch visible = rows.withColumns(rows.columns().subList(0, step.input().schema().size()));
    Origin origin = rows.origin();
    ByteWriter json = new ByteWriter(256);
    for (int row = 0; row < rows.size(); row++) {
      json.resize(0);
      encoder.write(visible, row, json);
      add(
          "late",
          origin == null ? null : origin.source(),
          origin == null ? null : origin.describe(row),
          new String(json.array(), 0, json.size(), UTF_8),
          message);
    }
  }

  void finish() throws IOException {
    flush();
    if (writer != null) {
      writer.finish().ifPresent(report.stagedRejects()::add);
    }
  }

  @Override
  public void close() throws IOException {
    if (writer != null) {
      writer.close();
    }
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
        throw Failures.explain(e);
      }
    }
  }

  private void flush() throws IOException {
    if (pending.size() == 0) {
      return;
    }
    if (writer == null) {
      writer = batch.rejects().open(worker.workerFor("rejects"), batch.id(), task);
    }
    writer.write(pending.buildBatch());
    pendingChars = 0;
  }
}
