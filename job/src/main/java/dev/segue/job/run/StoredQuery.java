package dev.segue.job.run;

import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.BatchConsumer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A query's checkpoint, seen from outside. Each call reads the last commit, whether or not the
 * query runs, and changes nothing there.
 */
public interface StoredQuery {
  /** Where the query stands. */
  QueryStatus status();

  /** Its stateful steps, inputs first. */
  List<State> states();

  /**
   * Reads one step's state as rows.
   *
   * @param where a condition on those rows
   * @param receiver is told the columns once, and returns what takes the rows
   */
  void readState(
      String name,
      @Nullable String where,
      Function<StructType, BatchConsumer> receiver,
      Consumer<String> warnings);

  /** Copies it into a new folder under a new identity, and returns where the copy stands. */
  QueryStatus fork(String folder);

  /**
   * One stateful step.
   *
   * @param name what the job calls it, or else its kind, with a number if several share that
   * @param bytes the size of its files
   */
  record State(String name, String step, long rows, long bytes, @Nullable String waitsFor) {}
}
