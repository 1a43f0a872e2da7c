package dev.segue.sources.rate;

import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The values from one up to another. */
record RateSplit(Schedule schedule, long from, long to, boolean positions) implements Split {
  private static final int MOST_ROWS = 16 * Batch.ROWS;

  static List<Split> between(Schedule schedule, long first, long end, boolean positions) {
    List<Split> splits = new ArrayList<>();
    for (long from = first; from < end; from += MOST_ROWS) {
      splits.add(new RateSplit(schedule, from, Math.min(end, from + MOST_ROWS), positions));
    }
    return splits;
  }

  @Override
  public long estimatedRows() {
    return to - from;
  }

  @Override
  public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
    for (long first = from; first < to; first += Batch.ROWS) {
      int size = (int) Math.min(Batch.ROWS, to - first);
      long[] micros = new long[size];
      long[] values = new long[size];
      for (int row = 0; row < size; row++) {
        values[row] = first + row;
        micros[row] = schedule.millisOf(first + row) * 1000;
      }
      List<Vector> columns =
          List.of(
              new LongVector(Primitive.TIMESTAMP, size, micros, null),
              new LongVector(Primitive.BIGINT, size, values, null));
      out.accept(new Batch(columns, size, new Origin("rate", "value", positions ? values : null)));
    }
    return Node.Entries.EMPTY;
  }
}
