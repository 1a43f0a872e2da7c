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
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Passes a long split's rows to a spare thread, which runs the steps while the reader goes on. That
 * thread is given back whenever no rows wait, since the reader may have more use for it.
 *
 * <p>The reader's other calls wait for the rows before them. So the task sees all in the same order
 * as without a relay, and on one thread at a time.
 */
final class Relay implements BatchConsumer {
  /** A short split gains less than the change of threads costs. */
  static final int BATCHES_BEFORE_RELAY = 8;

  private static final int MOST_PENDING = 4;

  private final SpareThreads threads;
  private final BatchConsumer out;
  private final Queue<Batch> waiting = new ConcurrentLinkedQueue<>();

  /** The batches that wait or are in the steps. Whoever raises it from zero sees to them. */
  private final AtomicInteger pending = new AtomicInteger();

  private final Semaphore room = new Semaphore(MOST_PENDING);
  private volatile @Nullable Throwable failure;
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
    if (++batches <= BATCHES_BEFORE_RELAY || failure != null || !isSmall(rows)) {
      finish();
      out.accept(rows);
      return;
    }
    room.acquireUninterruptibly();
    waiting.add(rows);
    if (pending.getAndIncrement() == 0 && !threads.tryStart(this::passOn)) {
      passOn();
      finish();
    }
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
    room.acquireUninterruptibly(MOST_PENDING);
    room.release(MOST_PENDING);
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
    do {
      Batch rows = waiting.remove();
      try {
        if (failure == null) {
          out.accept(rows);
        }
      } catch (Exception | Error e) {
        failure = e;
      }
      room.release();
    } while (pending.decrementAndGet() > 0);
  }
}
