package dev.segue.execution.reject;

import dev.segue.checkpoint.record.Dropped;
import java.time.Duration;
import java.time.Instant;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Warns of rejects while a query runs, at most once a minute. */
public final class RejectWarnings {
  private static final Duration EVERY = Duration.ofMinutes(1);

  private final Consumer<String> warnings;
  private final String whereKept;
  private Dropped unreported = Dropped.NONE;
  private Instant quietUntil = Instant.MIN;

  /** The folder is the one that keeps them, as messages show it; null if it ends with the run. */
  public RejectWarnings(Consumer<String> warnings, @Nullable String folder) {
    this.warnings = warnings;
    whereKept =
        folder == null
            ? "To keep such rows, set `rejects` or a `checkpoint`."
            : "They are kept in " + folder + ".";
  }

  /** Adds a committed batch's rejects, and warns of all since the last warning if it is time. */
  public void add(Dropped batch, Instant now) {
    unreported = unreported.plus(batch);
    if (now.isBefore(quietUntil)) {
      return;
    }
    StringJoiner counts = new StringJoiner(", ");
    count(unreported.late(), "late row", "late rows", counts);
    count(unreported.noEventTime(), "row with no event time", "rows with no event time", counts);
    count(unreported.failed(), "failed row", "failed rows", counts);
    if (counts.length() > 0) {
      warnings.accept(
          "set aside "
              + counts
              + ". "
              + whereKept
              + (unreported.late() > 0 ? " A longer `delay` admits later rows." : ""));
      unreported = Dropped.NONE;
      quietUntil = now.plus(EVERY);
    }
  }

  private static void count(long rows, String one, String several, StringJoiner counts) {
    if (rows > 0) {
      counts.add(rows + " " + (rows == 1 ? one : several));
    }
  }
}
