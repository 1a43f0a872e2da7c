package dev.segue.testkit;

import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkDefinition;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;

/**
 * Checks that a sink shows each committed row once, wherever a run ends, with any test framework:
 *
 * <pre>{@code
 * SinkContract.of(new TableSink(), Map.of("table", "empty")).verify(() -> query("select id from empty"));
 * }</pre>
 *
 * <p>It writes rows of {@code id bigint, text string} to a destination that must be empty. It
 * retries tasks, ends a run at each step of a commit, and lets a replaced run tidy up. A broken
 * rule is an {@link AssertionError} that names it.
 */
public final class SinkContract {
  private static final Duration POLL = Duration.ofMillis(20);

  /** The moments at which a batch is disturbed. */
  private enum Fault {
    NONE("a run without a crash"),
    STAGED("a crash before the checkpoint has the batch"),
    LOGGED("a crash before `commit`"),
    DELIVERED("a crash just after `commit`"),
    SETTLED("a crash before `publish`"),
    STALE("`discardUncommitted` in a run that has been replaced");

    private final String description;

    Fault(String description) {
      this.description = description;
    }
  }

  /** Compares the destination with the committed ids. */
  private interface Comparison {
    /** Throws if it shows too much, and else says what it lacks, if anything. */
    Optional<String> lacks(List<Long> committed) throws Exception;
  }

  private final SinkDefinition<?> definition;
  private final Map<String, ?> options;
  private Duration patience = Duration.ofSeconds(10);
  private boolean mayRepeat;

  private SinkContract(SinkDefinition<?> definition, Map<String, ?> options) {
    this.definition = definition;
    this.options = options;
  }

  /** The contract of a sink with these options, spelled as in a job file. */
  public static SinkContract of(SinkDefinition<?> definition, Map<String, ?> options) {
    return new SinkContract(definition, options);
  }

  /**
   * Leaves out the crash just after {@code commit}, for a sink that may then write the batch again.
   */
  public SinkContract atLeastOnce() {
    mayRepeat = true;
    return this;
  }

  /** Sets how long committed rows may take to appear, which is 10 seconds by default. */
  public SinkContract appearingWithin(Duration time) {
    patience = time;
    return this;
  }

  /** Checks every rule, given how to read the {@code id} of each row that the destination shows. */
  public void verify(Callable<? extends Collection<? extends Number>> ids) {
    run(
        committed -> {
          List<Long> missing = new ArrayList<>(committed);
          for (Number id : ids.call()) {
            ContractContext.require(
                missing.remove(Long.valueOf(id.longValue())),
                "the row "
                    + id
                    + (committed.contains(id.longValue())
                        ? " appears twice"
                        : " appears without a commit"));
          }
          return missing.isEmpty()
              ? Optional.empty()
              : Optional.of("the rows " + missing + " are missing");
        });
  }

  /** As {@link #verify}, for a destination that tells only how many rows it has. */
  public void verifyCount(Callable<? extends Number> count) {
    run(
        committed -> {
          long shown = count.call().longValue();
          String difference =
              "it shows " + shown + " rows, but " + committed.size() + " were committed";
          ContractContext.require(shown <= committed.size(), difference);
          return shown == committed.size() ? Optional.empty() : Optional.of(difference);
        });
  }

  private void run(Comparison comparison) {
    ContractContext.rule(
        "the sink `" + definition.name() + "`",
        () -> {
          try (SinkRuns<?> runs = new SinkRuns<>(definition, options)) {
            runs.start();
            List<Long> committed = new ArrayList<>();
            for (Fault fault : Fault.values()) {
              ContractContext.rule(
                  "after " + fault.description, () -> write(runs, fault, committed, comparison));
            }
          }
        });
  }

  private void write(SinkRuns<?> runs, Fault fault, List<Long> committed, Comparison comparison)
      throws Exception {
    Sink before = runs.sink();
    if (fault == Fault.STALE) {
      runs.start();
    } else if (fault == Fault.STAGED) {
      runs.stage(List.of(-1L, -2L));
      restart(runs);
    }
    // Each batch outnumbers all before it, so that a count cannot hide a lost one behind a repeated
    // one.
    List<Long> ids = LongStream.range(committed.size(), 2L * committed.size() + 2).boxed().toList();
    Sink.Commit batch = runs.stage(ids);
    if (fault == Fault.STALE) {
      before.discardUncommitted();
    }
    await(comparison, committed);
    commit(runs, fault, batch);
    committed.addAll(ids);
    runs.publish();
    await(comparison, committed);
  }

  private void commit(SinkRuns<?> runs, Fault fault, Sink.Commit batch) throws IOException {
    boolean recovers = runs.sink().recovery() != Sink.Recovery.NONE;
    if (recovers) {
      runs.log(batch);
    }
    if (recovers && fault == Fault.LOGGED) {
      restart(runs);
      return;
    }
    runs.sink().commit(batch);
    if (recovers && fault == Fault.DELIVERED && !mayRepeat) {
      restart(runs);
      return;
    }
    runs.settle(batch);
    if (fault == Fault.SETTLED) {
      restart(runs);
    }
  }

  private static void restart(SinkRuns<?> runs) throws IOException {
    runs.crash();
    runs.start();
  }

  private void await(Comparison comparison, List<Long> committed) throws Exception {
    long deadline = System.nanoTime() + patience.toNanos();
    for (Optional<String> lack = comparison.lacks(committed);
        lack.isPresent();
        lack = comparison.lacks(committed)) {
      ContractContext.require(System.nanoTime() - deadline < 0, lack.get());
      Thread.sleep(POLL.toMillis());
    }
  }
}
