package dev.segue.examples.extending;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Origin;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The whole numbers from 0 up to a limit. */
public final class NumbersSource implements SourceDefinition<NumbersSource.Options> {
  private static final StructType COLUMNS = StructType.of(new Field("n", Primitive.BIGINT));

  /** What a job gives it. */
  public record Options(@Property("The first number that it does not give.") long below) {}

  @Override
  public String name() {
    return "numbers";
  }

  @Override
  public Class<Options> optionsType() {
    return Options.class;
  }

  @Override
  public SchemaOrigin schemaOrigin(Options options) {
    return SchemaOrigin.OPTIONS;
  }

  @Override
  public SourceColumns columns(Options options, ConnectorContext context) {
    return SourceColumns.of(COLUMNS);
  }

  @Override
  public @Nullable Node check(
      Options options, Set<String> unbound, @Nullable Node position, ConnectorContext context) {
    return position;
  }

  @Override
  public Source open(Options options, SourceContext context) {
    Node position = context.position();
    return new Counter(
        position == null ? 0 : NodeReader.read(position, Long.class), options.below());
  }

  /** Plans on the coordinator. */
  private static final class Counter implements Source {
    private final long end;
    private long next;

    Counter(long next, long end) {
      this.next = next;
      this.end = end;
    }

    @Override
    public void refresh() {}

    @Override
    public Backlog backlog() {
      return new Backlog(Math.max(0, end - next), next, "records", false);
    }

    @Override
    public List<Split> plan() {
      return List.of(new Range(next, Math.min(end, next + Batch.ROWS)));
    }

    @Override
    public void advance(List<Node> results) {
      next = NodeReader.read(results.get(0), Long.class);
    }

    @Override
    public Node position() {
      return Node.scalar(next);
    }

    @Override
    public Node describeOffset() {
      return position();
    }

    @Override
    public void close() {}
  }

  /** Reads in a task, perhaps on another machine. */
  private record Range(long from, long to) implements Split {
    @Override
    public long estimatedRows() {
      return to - from;
    }

    @Override
    public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
      List<List<Long>> rows = LongStream.range(from, to).mapToObj(List::of).toList();
      out.accept(Batch.of(COLUMNS, rows).withOrigin(new Origin("numbers", "row", null)));
      return Node.scalar(to);
    }
  }
}
