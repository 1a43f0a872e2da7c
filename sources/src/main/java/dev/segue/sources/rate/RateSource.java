package dev.segue.sources.rate;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts from zero by the clock. After a restart it catches up on the time that it was stopped. */
final class RateSource implements Source {

  private final SourceContext context;
  private final Schedule schedule;
  private long next;
  private long end;

  record Position(Schedule schedule, long next, @Nullable Long fixedEnd) {}

  RateSource(int rowsPerSecond, SourceContext context) {
    this.context = context;
    Node stored = context.position();
    Position position =
        stored == null
            ? new Position(new Schedule(0, context.clock().millis(), rowsPerSecond), 0, null)
            : NodeReader.read(stored, Position.class);
    next = position.next();
    schedule =
        position.schedule().rowsPerSecond() == rowsPerSecond
            ? position.schedule()
            : new Schedule(next, position.schedule().millisOf(next), rowsPerSecond);
    Long fixedEnd = position.fixedEnd();
    end =
        fixedEnd != null && context.end() == SourceContext.End.FIXED
            ? fixedEnd
            : Math.max(next, schedule.endAt(context.clock().millis()));
  }

  @Override
  public void refresh() {
    end = Math.max(end, schedule.endAt(context.clock().millis()));
  }

  @Override
  public Backlog backlog() {
    return new Backlog(end - next, next, "records", false);
  }

  @Override
  public List<Split> plan() {
    return RateSplit.between(schedule, next, batchEnd(), context.projection().positions());
  }

  @Override
  public void advance(List<Node> results) {
    next = batchEnd();
  }

  @Override
  public Node position() {
    return NodeWriter.write(
        new Position(schedule, next, context.end() == SourceContext.End.FIXED ? end : null));
  }

  @Override
  public Node describeOffset() {
    return Node.scalar(next);
  }

  @Override
  public void awaitData(Duration most) throws InterruptedException {
    long intoSecond =
        Math.floorMod(context.clock().millis() - schedule.startMillis(), Schedule.SECOND_MILLIS);
    Thread.sleep(Math.min(most.toMillis(), Schedule.SECOND_MILLIS - intoSecond));
  }

  @Override
  public void close() {}

  private long batchEnd() {
    return next + Math.min(end - next, context.targetRows());
  }
}
