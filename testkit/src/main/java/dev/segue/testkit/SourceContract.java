package dev.segue.testkit;

import dev.segue.api.Row;
import dev.segue.api.internal.EngineValues;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a source keeps the rules on which exactly once depends, with any test framework:
 *
 * <pre>{@code
 * SourceContract.of(new NumbersSource(), Map.of("below", 3)).verify(row(0), row(1), row(2));
 * }</pre>
 *
 * <p>It restarts the source before and after every commit, and reads each split twice, once as a
 * serialized copy. A broken rule is an {@link AssertionError} that names it.
 */
public final class SourceContract {
  private static final int MOST_EMPTY_BATCHES = 1000;
  private static final int ROWS_SHOWN = 5;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final SourceDefinition<?> definition;
  private final Map<String, ?> options;
  private Clock clock = Clock.systemUTC();
  private @Nullable Arrival arrival;
  private List<Row> arriving = List.of();

  /** Adds data where a source reads. */
  @FunctionalInterface
  public interface Arrival {
    void run() throws Exception;
  }

  private SourceContract(SourceDefinition<?> definition, Map<String, ?> options) {
    this.definition = definition;
    this.options = options;
  }

  /** The contract of a source with these options, spelled as in a job file. */
  public static SourceContract of(SourceDefinition<?> definition, Map<String, ?> options) {
    return new SourceContract(definition, options);
  }

  /** Sets the clock that the source is given. */
  public SourceContract clock(Clock given) {
    clock = given;
    return this;
  }

  /**
   * Also checks that rows which arrive later are read under an open end, and not under a fixed one.
   */
  public SourceContract thenArriving(Arrival action, Row... rows) {
    arrival = action;
    arriving = List.of(rows);
    return this;
  }

  /** Checks every rule, given the rows that the source now holds, in any order. */
  public void verify(Row... rows) {
    List<Row> held = List.of(rows);
    ContractContext.rule("reading to the end", () -> readsAll(held, false));
    ContractContext.rule("restarting before and after each commit", () -> readsAll(held, true));
    Arrival action = arrival;
    if (action != null) {
      ContractContext.rule("reading while data arrives", () -> keepsItsEnd(held, action));
    }
  }

  private void readsAll(List<Row> held, boolean restarts) throws IOException {
    try (SourceRuns<?> runs = runs(SourceContext.End.THIS_RUN)) {
      runs.restart();
      expect("it", runs, held, drain(runs, restarts, held.size()));
    }
  }

  private void keepsItsEnd(List<Row> held, Arrival action) throws Exception {
    try (SourceRuns<?> fixed = runs(SourceContext.End.FIXED);
        SourceRuns<?> open = runs(SourceContext.End.OPEN)) {
      fixed.restart();
      open.restart();
      expect("under `End.OPEN`, it", open, held, drain(open, false, held.size()));
      action.run();
      List<String> later = new ArrayList<>();
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (later.size() < arriving.size() && System.nanoTime() - deadline < 0) {
        open.source().awaitData(Duration.ofMillis(100));
        open.source().refresh();
        later.addAll(drain(open, true, arriving.size()));
      }
      expect("under `End.OPEN`, `refresh`", open, arriving, later);
      fixed.restart();
      expect("under `End.FIXED`, a restart", fixed, held, drain(fixed, true, held.size()));
    }
  }

  /** Reads the backlog, and stops early once that has more rows than it should. */
  private static List<String> drain(SourceRuns<?> runs, boolean restarts, int most)
      throws IOException {
    List<String> rows = new ArrayList<>();
    for (int batches = 0; !runs.source().backlog().isEmpty() && rows.size() <= most; batches++) {
      ContractContext.require(batches < most + MOST_EMPTY_BATCHES, "its backlog never empties");
      if (restarts) {
        runs.readBatch();
        runs.restart();
        ContractContext.require(
            !runs.source().backlog().isEmpty(),
            "a batch that was not committed must be read again");
      }
      rows.addAll(runs.readBatch());
      runs.commit();
      if (restarts) {
        runs.restart();
      }
    }
    return rows;
  }

  private static void expect(
      String subject, SourceRuns<?> runs, List<Row> expected, List<String> read) {
    Batch wanted =
        Batch.of(
            runs.schema(),
            expected.stream().map(row -> EngineValues.fieldsOf(runs.schema(), row)).toList());
    Map<String, Integer> surplus = new LinkedHashMap<>();
    read.forEach(row -> surplus.merge(row, 1, Integer::sum));
    SourceRuns.textOf(wanted, runs.schema().size())
        .forEach(row -> surplus.merge(row, -1, Integer::sum));
    surplus.values().removeIf(count -> count == 0);
    ContractContext.require(
        surplus.isEmpty(),
        subject
            + " gave the wrong rows. Missing: "
            + some(surplus, -1)
            + ". Repeated or unexpected: "
            + some(surplus, 1));
  }

  private static List<String> some(Map<String, Integer> surplus, int sign) {
    return surplus.entrySet().stream()
        .filter(row -> Integer.signum(row.getValue()) == sign)
        .map(Map.Entry::getKey)
        .limit(ROWS_SHOWN)
        .toList();
  }

  private SourceRuns<?> runs(SourceContext.End end) {
    return new SourceRuns<>(definition, options, clock, end);
  }
}
