package dev.segue.execution.pipeline;

import dev.segue.spi.connector.SpareThreads;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.StatisticsFilter;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.RowSizes;
import dev.segue.storage.ThreadFailures;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Passes a long split's rows to a spare thread, which runs the steps while the reader goes on. One
 * large text file can then keep two threads busy.
 *
 * <p>The reader's other calls wait for the rows before them. So the task sees all in the same order
 * as without a relay, and on one thread at a time.
 */
final class Relay implements BatchConsumer {
  /** A short split gains less than the change of threads costs. */
  static final int BATCHES_BEFORE_RELAY = 8;

  private static final int MOST_WAITING = 4;

  private final SpareThreads threads;
  private final BatchConsumer out;
  private final Queue<Batch> waiting = new ConcurrentLinkedQueue<>();

  /** A permit for each waiting batch. One more tells the other thread to end. */
  private final Semaphore ready = new Semaphore(0);

  private final Semaphore room = new Semaphore(MOST_WAITING);
  private final Semaphore ended = new Semaphore(0);
  private volatile @Nullable Throwable failure;
  private boolean isRelaying;
  private long batches;

  /** Reads a split. */
  @FunctionalInterface
  interface Reading<T> {
    T read() throws IOException;
  }

  Relay(SpareThreads threads, BatchConsumer out) {
    this.threads = threads;
    this.out = out;
  }

  /** Returns once all the rows are through. A step's failure comes before the reader's own. */
  <T> T run(Reading<T> reading) throws IOException {
    try {
      return reading.read();
    } finally {
      finish();
    }
  }

  @Override
  public void accept(Batch rows) throws IOException {
    if (++batches > BATCHES_BEFORE_RELAY && failure == null && isSmall(rows)) {
      isRelaying = isRelaying || threads.tryStart(this::passOn);
      if (isRelaying) {
        room.acquireUninterruptibly();
        waiting.add(rows);
        ready.release();
        return;
      }
    }
    finish();
    out.accept(rows);
  }

  StatisticsFilter inTurn(StatisticsFilter filter) {
    return (bounds, rows) -> catchUp() && filter.passesOver(bounds, rows);
  }

  ReadProblems inTurn(ReadProblems problems) {
    return new ReadProblems() {
      @Override
      public void malformed(String position, String record, String message) {
        if (catchUp()) {
          problems.malformed(position, record, message);
        }
      }

      @Override
      public void malformed(String position, String record, String message, String remedy) {
        if (catchUp()) {
          problems.malformed(position, record, message, remedy);
        }
      }

      @Override
      public void unknownField(String name, String position) {
        if (catchUp()) {
          problems.unknownField(name, position);
        }
      }
    };
  }

  /** Huge rows are not read ahead, since the heap may have room for only a few. */
  private static boolean isSmall(Batch rows) {
    return rows.estimateBytes() <= RowSizes.BATCH_BYTES;
  }

  /** Waits for the rows so far, and tells whether the steps took them. */
  private boolean catchUp() {
    if (isRelaying) {
      isRelaying = false;
      ready.release();
      ended.acquireUninterruptibly();
    }
    return failure == null;
  }

  private void finish() throws IOException {
    catchUp();
    Throwable thrown = failure;
    if (thrown != null) {
      throw ThreadFailures.rethrow(thrown);
    }
  }

  private void passOn() {
    try {
      for (Batch rows = next(); rows != null; rows = next()) {
        out.accept(rows);
        room.release();
      }
    } catch (Exception | Error e) {
      failure = e;
      room.release();
    }
    ended.release();
  }

  private @Nullable Batch next() {
    ready.acquireUninterruptibly();
    return waiting.poll();
  }
}
