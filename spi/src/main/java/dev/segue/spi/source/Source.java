package dev.segue.spi.source;

import dev.segue.spi.option.Node;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An active source, on the coordinator's thread. For each batch the engine calls {@link #refresh},
 * {@link #plan}, {@link #advance}, commits {@link #position}, and calls {@link #committed}. After
 * any failure it closes the source, and opens a new one at the last commit. An interrupt ends any
 * wait.
 */
public interface Source extends Closeable {
  /**
   * Looks for new data. It is called only if the end is open, and not for every batch of a backlog.
   */
  void refresh() throws IOException;

  /** What lies between the position and the last look. With a closed end, none means drained. */
  Backlog backlog();

  /** The next batch's splits in read order, within the limits. Only called under a backlog. */
  List<Split> plan() throws IOException;

  /**
   * The same, ending after about so many rows, as its last {@link #preview} counted them. A source
   * that cannot stop there may plan a whole batch.
   */
  default List<Split> plan(long mostRows) throws IOException {
    return plan();
  }

  /**
   * What the next batch would read, so that the engine can keep streams that meet at one event
   * time. Only called under a backlog. By default a source whose hold names a time waits for the
   * others between whole batches, and any other never waits.
   */
  default Optional<Preview> preview(EventTime time) throws IOException {
    return hold(time) instanceof Hold.NotBefore hold && hold.micros() != Long.MIN_VALUE
        ? Optional.of(
            new Preview(1, false, () -> List.of(new Preview.Floor(Long.MAX_VALUE, hold.micros()))))
        : Optional.empty();
  }

  /** Moves past the planned splits, given what each returned. */
  void advance(List<Node> results) throws IOException;

  /**
   * All that it needs to resume. It is small, whatever the number of batches or files, and holds no
   * secret.
   */
  Node position();

  /** How far it has read, for progress and people: offsets by partition, or a count of files. */
  Node describeOffset();

  /** How far it has read each of its partitions, if it has such. It asks no server. */
  default List<PartitionLag> partitions() {
    return List.of();
  }

  /**
   * Called once the position is durable: the time to delete what it replaced. Under a backlog it is
   * left out for the batches whose commits overlap the next.
   */
  default void committed() throws IOException {}

  /**
   * Whether an earlier position can still be opened after {@link #committed}. A batch that a sink's
   * transaction decides then saves a log entry.
   */
  default boolean keepsEarlierPositions() {
    return false;
  }

  /** What the backlog says of event times still to come. */
  default Hold hold(EventTime time) throws IOException {
    return Hold.NONE;
  }

  /** Waits, at most this long, until a refresh is worth trying. */
  default void awaitData(Duration most) throws InterruptedException {
    Thread.sleep(Math.min(most.toMillis(), 100));
  }

  /** Where each partition starts, for the seam report. Called once, just after opening. */
  default List<PartitionStart> starts() throws IOException {
    return List.of();
  }

  /** The number of files that arrived after its fixed end. Called once, when it has drained. */
  default long countLateFiles() throws IOException {
    return 0;
  }

  /** What it has yet to read past of its context's {@link HistoryEnd}; null if nothing. */
  default @Nullable HistoryEnd historyEnd() {
    return null;
  }
}
