package dev.segue.testkit;

import static dev.segue.testkit.ContractContext.require;
import static java.util.Objects.requireNonNull;

import dev.segue.api.AnalysisException;
import dev.segue.api.Dataset;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.api.StreamingQuery;
import dev.segue.api.StreamingQueryException;
import dev.segue.api.StreamingQueryProgress;
import dev.segue.api.StreamingQueryStatus;
import dev.segue.job.run.TestHooks;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Steps a query batch by batch, with a real checkpoint and a clock that stands still:
 *
 * <pre>{@code
 * harness(history.followedBy(live).dropDuplicates("id"))
 *     .add(history, row(1), row(2))
 *     .add(live, row(2), row(3))
 *     .runBatch().expect(row(1), row(2))
 *     .restart()
 *     .runBatch().expect(row(3));
 * }</pre>
 *
 * <p>Each call acts at once. The query starts when a batch is first asked for, so rows added before
 * then are there at its start. A failure is an {@link AssertionError} that lists the steps so far,
 * and marks the one that failed. Closing the session stops the query too; closing the harness also
 * deletes its checkpoint, which else goes when the JVM ends.
 */
public final class Harness implements AutoCloseable {
  private static final int MOST_BATCHES = 100_000;

  private final List<String> steps = new ArrayList<>();
  private final ManualClock clock = new ManualClock();
  private final ScratchFolder folder = new ScratchFolder();
  private final Map<String, Object> options = new LinkedHashMap<>();
  private final CollectedRows output = new CollectedRows();
  private Dataset<?> stream;
  private OutputMode mode = OutputMode.APPEND;
  private @Nullable SteppedRun run;
  private @Nullable StreamingQuery query;
  private @Nullable StreamingQueryProgress progress;

  private Harness(Dataset<?> stream) {
    this.stream = stream;
    options.put("checkpointLocation", folder.path().resolve("checkpoint"));
  }

  /** A harness for a stream. */
  public static Harness harness(Dataset<?> stream) {
    return new Harness(stream);
  }

  /**
   * A row to add or expect. Any whole number fits a column that can hold it, and text fits a date
   * or a timestamp.
   */
  public static Row row(@Nullable Object... values) {
    return Row.of(values);
  }

  /** Sets the output mode, from the next start on. */
  public Harness outputMode(OutputMode outputMode) {
    return step("outputMode " + outputMode, () -> mode = outputMode);
  }

  /** Sets a writer's option, such as {@code rejects}, from the next start on. */
  public Harness option(String key, Object value) {
    return step("option " + key, () -> options.put(key, value));
  }

  /** Adds rows to a source. */
  public Harness add(MemoryStream source, Row... rows) {
    return step("add " + Arrays.toString(rows), () -> source.addData(rows));
  }

  /** Adds records to a source. */
  public Harness add(MemoryStream source, Record first, Record... more) {
    return step(
        "add " + first + (more.length == 0 ? "" : ", " + Arrays.toString(more)),
        () -> source.addData(first, more));
  }

  /** Sets the clock, which starts at the real time. */
  public Harness setClock(Instant time) {
    return step("setClock " + time, () -> clock.set(time));
  }

  /** Moves the clock forward. */
  public Harness advanceClock(Duration time) {
    return step("advanceClock " + time, () -> clock.set(clock.instant().plus(time)));
  }

  /** Starts the query, unless it is running, without a batch. */
  public Harness start() {
    return step("start", this::started);
  }

  /**
   * Runs one batch, and fails if none is due. A batch is due if rows wait, or if the watermark has
   * moved.
   */
  public Harness runBatch() {
    return step("runBatch", () -> require(batch(), "no batch was due"));
  }

  /** Runs batches until none is due. */
  public Harness runAll() {
    return step(
        "runAll",
        () -> {
          for (int batches = 0; batch(); batches++) {
            require(batches < MOST_BATCHES, "batches were still due after " + MOST_BATCHES);
          }
        });
  }

  /** Checks that no batch is due. */
  public Harness expectNoBatch() {
    return step("expectNoBatch", () -> require(!batch(), "a batch ran"));
  }

  /**
   * Checks the rows written since the last such check, in any order. In {@code COMPLETE} mode those
   * are the last batch's.
   */
  public Harness expect(Row... rows) {
    return step(
        "expect " + Arrays.toString(rows),
        () -> output.expect(List.of(rows), CollectedRows.Order.ANY));
  }

  /** As {@link #expect(Row...)}, for records. */
  public Harness expect(Record first, Record... more) {
    return step(
        "expect " + first + (more.length == 0 ? "" : ", " + Arrays.toString(more)),
        () ->
            output.expect(
                Stream.concat(Stream.of(first), Stream.of(more)).toList(),
                CollectedRows.Order.ANY));
  }

  /** As {@link #expect(Row...)}, in this order. */
  public Harness expectInOrder(Row... rows) {
    return step(
        "expectInOrder " + Arrays.toString(rows),
        () -> output.expect(List.of(rows), CollectedRows.Order.GIVEN));
  }

  /** Hands the last batch's progress to a test's own assertions. */
  public Harness expectProgress(Consumer<StreamingQueryProgress> assertions) {
    return step(
        "expectProgress",
        () -> {
          require(progress != null, "no batch has run");
          assertions.accept(requireNonNull(progress));
        });
  }

  /** Hands the query's status to a test's own assertions. */
  public Harness expectStatus(Consumer<StreamingQueryStatus> assertions) {
    return step("expectStatus", () -> assertions.accept(started().status()));
  }

  /**
   * Checks that the query is refused at its start or fails in its next batch, with a message that
   * holds each text. It may start again.
   */
  public Harness expectFailure(String... texts) {
    return step(
        "expectFailure " + Arrays.toString(texts),
        () -> {
          try {
            batch();
          } catch (AnalysisException | StreamingQueryException e) {
            halt();
            String message = String.valueOf(e.getMessage());
            Arrays.stream(texts)
                .forEach(
                    text ->
                        require(
                            message.contains(text),
                            "the message lacks `" + text + "`: " + message));
            return;
          }
          throw new AssertionError("the query did not fail");
        });
  }

  /** Stops the query. The next batch starts it again, from its checkpoint. */
  public Harness stop() {
    return step("stop", this::halt);
  }

  /** Stops the query, so that the next batch is a new run's, from the checkpoint. */
  public Harness restart() {
    return step("restart", this::halt);
  }

  /** As {@link #restart()}, with a changed stream. */
  public Harness restart(Dataset<?> changed) {
    return step(
        "restart with another stream",
        () -> {
          halt();
          stream = changed;
        });
  }

  /** All the rows written so far, in all runs. */
  public List<Row> output() {
    return output.all();
  }

  /** Stops the query, and deletes its checkpoint. */
  @Override
  public void close() {
    halt();
    folder.delete();
  }

  private StreamingQuery started() {
    if (query == null) {
      run = new SteppedRun(clock.withZone(ZoneOffset.UTC));
      OutputMode runMode = mode;
      query =
          stream
              .toDF()
              .writeStream()
              .options(options)
              .option(TestHooks.OPTION, run)
              .outputMode(runMode)
              .foreachBatch((rows, batchId) -> output.add(batchId, rows, runMode))
              .start();
    }
    return query;
  }

  private boolean batch() {
    StreamingQuery current = started();
    SteppedRun stepped = requireNonNull(run);
    boolean ran = stepped.step();
    if (stepped.hasFailed()) {
      current.awaitTermination();
    }
    progress = ran ? current.lastProgress() : progress;
    return ran;
  }

  private void halt() {
    if (query != null) {
      query.stop();
      query = null;
    }
  }

  private Harness step(String description, Runnable action) {
    try {
      action.run();
    } catch (AssertionError | RuntimeException e) {
      halt();
      String before = steps.stream().map(step -> "\n   " + step).collect(Collectors.joining());
      throw new AssertionError(
          "step "
              + (steps.size() + 1)
              + " failed: "
              + e.getMessage()
              + "\n"
              + before
              + "\n=> "
              + description,
          e);
    }
    steps.add(description);
    return this;
  }
}
