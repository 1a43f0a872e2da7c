package dev.segue.testkit.internal;

import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Some rows of a memory stream, which it carries. */
record MemorySplit(Projection projection, int first, List<List<@Nullable Object>> rows)
    implements Split {
  /**
   * Even a handful of rows becomes several splits, so that a test shows code that leans on one
   * task's seeing them all.
   */
  private static final int LEAST_SPLITS = 4;

  static List<Split> over(MemoryRows rows, Projection projection, int from, int to) {
    int step = Math.max(1, Math.min(Batch.ROWS, (to - from) / LEAST_SPLITS));
    List<Split> splits = new ArrayList<>();
    for (int first = from; first < to; first += step) {
      splits.add(new MemorySplit(projection, first, rows.slice(first, Math.min(to, first + step))));
    }
    return splits;
  }

  @Override
  public long estimatedRows() {
    return rows.size();
  }

  @Override
  public Split withAllColumns() {
    return new MemorySplit(projection.whole(), first, rows);
  }

  @Override
  public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
    long[] positions = LongStream.rangeClosed(first + 1L, first + (long) rows.size()).toArray();
    List<Vector> columns = new ArrayList<>(Batch.of(projection.schema(), rows).columns());
    // Unread columns are left out as a file leaves them out, so that a test runs the plan of a real
    // job.
    for (int column = 0; column < columns.size(); column++) {
      if (!projection.uses(column)) {
        columns.set(column, new NullVector(rows.size()));
      }
    }
    out.accept(new Batch(columns, rows.size(), new Origin("memory", "row", positions)));
    return Node.Entries.EMPTY;
  }
}
