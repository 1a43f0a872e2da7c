package dev.segue.sources.rate;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts from zero. Each look for data finds one more batch. */
final class BatchRateSource implements Source {
  private final BatchRateSourceDefinition.Options options;
  private final boolean positions;
  private Position position;
  private boolean hasBatch;

  /**
   * The next batch's first value and its time.
   *
   * @param fixedEnd the value at which it ends as a history
   */
  record Position(long next, long millis, @Nullable Long fixedEnd) {}

  BatchRateSource(BatchRateSourceDefinition.Options options, SourceContext context) {
    this.options = options;
    positions = context.projection().positions();
    Node stored = context.position();
    Position last =
        stored == null
            ? new Position(0, options.startTimestamp(), null)
            : NodeReader.read(stored, Position.class);
    Long end =
        context.end() == SourceContext.End.FIXED
            ? requireNonNullElse(last.fixedEnd(), last.next() + options.rowsPerBatch())
            : null;
    position = new Position(last.next(), last.millis(), end);
    hasBatch = end == null || last.next() < end;
  }

  @Override
  public void refresh() {
    hasBatch = true;
  }

  @Override
  public Backlog backlog() {
    return new Backlog(hasBatch ? options.rowsPerBatch() : 0, position.next(), "records", false);
  }

  @Override
  public List<Split> plan() {
    // At a rate that no batch reaches within a millisecond, all its rows have one time.
    return RateSplit.between(
        new Schedule(position.next(), position.millis(), Long.MAX_VALUE),
        position.next(),
        position.next() + backlog().waiting(),
        positions);
  }

  @Override
  public void advance(List<Node> results) {
    if (hasBatch) {
      position =
          new Position(
              position.next() + options.rowsPerBatch(),
              position.millis() + options.advanceMillisPerBatch(),
              position.fixedEnd());
    }
    hasBatch = false;
  }

  @Override
  public Node position() {
    return NodeWriter.write(position);
  }

  @Override
  public Node describeOffset() {
    return Node.scalar(position.next());
  }

  @Override
  public void close() {}
}
