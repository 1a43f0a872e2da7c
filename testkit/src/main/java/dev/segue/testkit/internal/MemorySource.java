package dev.segue.testkit.internal;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a memory stream from a row's number. */
final class MemorySource implements Source {
  private static final Duration LONGEST_WAIT = Duration.ofMillis(100);

  private final MemoryRows rows;
  private final Projection projection;
  private final @Nullable Integer fixedEnd;
  private int next;
  private int planned;
  private int end;

  /** The next row to read, and the end once that is fixed. */
  record Position(int next, @Nullable Integer end) {
    static Position of(@Nullable Node node) {
      return node == null ? new Position(0, null) : NodeReader.read(node, Position.class);
    }

    int needed() {
      return requireNonNullElse(end, next);
    }
  }

  MemorySource(MemoryRows rows, SourceContext context) {
    Position position = Position.of(context.position());
    this.rows = rows;
    projection = context.projection();
    next = position.next();
    fixedEnd =
        context.end() == SourceContext.End.FIXED
            ? requireNonNullElse(position.end(), rows.size())
            : null;
    end = requireNonNullElse(fixedEnd, rows.size());
  }

  @Override
  public void refresh() {
    end = rows.size();
  }

  @Override
  public Backlog backlog() {
    return new Backlog(
        end - next, next, "records", next < end && rows.mostPerBatch() != Integer.MAX_VALUE);
  }

  @Override
  public List<Split> plan() {
    planned = next + Math.min(end - next, rows.mostPerBatch());
    return MemorySplit.over(rows, projection, next, planned);
  }

  @Override
  public void advance(List<Node> results) {
    next = planned;
  }

  @Override
  public Node position() {
    return NodeWriter.write(new Position(next, fixedEnd));
  }

  @Override
  public Node describeOffset() {
    return Node.scalar(next);
  }

  @Override
  public void awaitData(Duration most) throws InterruptedException {
    rows.awaitMore(end, most.compareTo(LONGEST_WAIT) < 0 ? most : LONGEST_WAIT);
  }

  @Override
  public void close() {}
}
