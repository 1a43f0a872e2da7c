package dev.segue.sources.rows;

import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Origin;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Gives all its rows in one batch. Its position is their number, once they have been read. */
final class RowsSource implements Source {
  private final List<Split> splits = new ArrayList<>();
  private long total;
  private long done;

  /** One column batch, whose rows are numbered from a first. */
  private record RowsSplit(Batch rows, long first) implements Split {
    @Override
    public long estimatedRows() {
      return rows.size();
    }

    @Override
    public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
      out.accept(
          rows.withOrigin(
              new Origin(
                  "the batch", "row", LongStream.range(first, first + rows.size()).toArray())));
      return Node.Entries.EMPTY;
    }

    private Object writeReplace() {
      return new EncodedSplit(BatchCodec.encode(rows), first);
    }
  }

  /** A split on its way to a cluster's executor, since a batch is not serialisable. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record EncodedSplit(byte[] rows, long first) implements Serializable {
    private Object readResolve() {
      return new RowsSplit(BatchCodec.decode(rows), first);
    }
  }

  RowsSource(Iterable<Batch> batches, @Nullable Node position) {
    for (Batch batch : batches) {
      if (batch.size() > 0) {
        splits.add(new RowsSplit(batch, total + 1));
        total += batch.size();
      }
    }
    done = position != null && NodeReader.read(position, Long.class) > 0 ? total : 0;
  }

  @Override
  public void refresh() {}

  @Override
  public Backlog backlog() {
    return new Backlog(total - done, done, "records", false);
  }

  @Override
  public List<Split> plan() {
    return splits;
  }

  @Override
  public void advance(List<Node> results) {
    done = total;
  }

  @Override
  public Node position() {
    return Node.scalar(done);
  }

  @Override
  public Node describeOffset() {
    return position();
  }

  @Override
  public void close() {}
}
