package dev.segue.execution.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.connector.SpareThreads;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.StatisticsFilter;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.RowSizes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelayTest {
  private static final SpareThreads PLENTY = new Threads(() -> true);

  private final List<String> seen = new ArrayList<>();
  private final BatchConsumer noting = rows -> seen.add("rows " + rows.size());

  private final ReadProblems problems =
      new ReadProblems() {
        @Override
        public void malformed(String position, String record, String message) {
          seen.add("malformed " + position);
        }

        @Override
        public void unknownField(String name, String position) {
          seen.add("unknown " + position);
        }
      };

  @ParameterizedTest
  @ValueSource(ints = {0, 30, 100})
  void theTaskSeesAllInTheReadersOrder(int percentSpare) throws IOException {
    StatisticsFilter filter = (bounds, rows) -> seen.add("statistics " + rows);
    readMixture(problems, filter, noting);
    List<String> withoutRelay = List.copyOf(seen);
    seen.clear();
    Random spare = new Random(1);
    Relay relay = new Relay(new Threads(() -> spare.nextInt(100) < percentSpare), noting);

    relay.run(() -> readMixture(relay.inTurn(problems), relay.inTurn(filter), relay));

    assertThat(seen).isEqualTo(withoutRelay);
  }

  @Test
  void aLongSplitIsReadWhileItsStepsRun() throws IOException {
    Semaphore read = new Semaphore(Relay.BATCHES_BEFORE_RELAY);
    Relay relay =
        new Relay(
            PLENTY,
            rows -> {
              read.acquireUninterruptibly();
              noting.accept(rows);
            });

    relay.run(
        () -> {
          give(Relay.BATCHES_BEFORE_RELAY + 2, relay);
          read.release(2);
          return true;
        });

    assertThat(seen).hasSize(Relay.BATCHES_BEFORE_RELAY + 2);
  }

  @Test
  void hugeRowsAreNotReadAhead() throws IOException {
    List<Thread> threads = new ArrayList<>();
    Relay relay = new Relay(PLENTY, rows -> threads.add(Thread.currentThread()));
    give(Relay.BATCHES_BEFORE_RELAY + 1, relay);

    relay.accept(batchOf((int) RowSizes.BATCH_BYTES / Long.BYTES + 1));

    assertThat(threads.get(Relay.BATCHES_BEFORE_RELAY)).isNotSameAs(Thread.currentThread());
    assertThat(threads).hasSize(Relay.BATCHES_BEFORE_RELAY + 2).endsWith(Thread.currentThread());
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 21, 100})
  void aStepsFailureComesBeforeAllThatWasReadLater(int batches) {
    IOException failure = new IOException("in a step");
    Relay relay =
        new Relay(
            PLENTY,
            rows -> {
              noting.accept(rows);
              if (seen.size() == 20) {
                throw failure;
              }
            });

    assertThatThrownBy(
            () ->
                relay.run(
                    () -> {
                      give(batches, relay);
                      relay.inTurn(problems).malformed("later", "", "");
                      throw new IOException("in the reader");
                    }))
        .isSameAs(failure);
    assertThat(seen).hasSize(20);
  }

  private record Threads(BooleanSupplier spare) implements SpareThreads {
    @Override
    public boolean isAnySpare() {
      return spare.getAsBoolean();
    }

    @Override
    public boolean tryStart(Runnable work) {
      boolean starts = isAnySpare();
      if (starts) {
        new Thread(work).start();
      }
      return starts;
    }
  }

  private static boolean readMixture(
      ReadProblems problems, StatisticsFilter filter, BatchConsumer out) throws IOException {
    Random random = new Random(2);
    for (int call = 1; call <= 2000; call++) {
      switch (random.nextInt(40)) {
        case 0 -> problems.malformed("line " + call, "", "");
        case 1 -> problems.malformed("offset " + call, "", "", "");
        case 2 -> problems.unknownField("", "line " + call);
        case 3 -> filter.passesOver(batchOf(2), call);
        default -> out.accept(batchOf(call));
      }
    }
    return true;
  }

  private static void give(int batches, BatchConsumer out) throws IOException {
    for (int batch = 0; batch < batches; batch++) {
      out.accept(batchOf(1));
    }
  }

  private static Batch batchOf(int rows) {
    return new Batch(List.of(new LongVector(Primitive.BIGINT, rows, new long[rows], null)), rows);
  }
}
