package dev.segue.execution.preview;

import dev.segue.spi.option.Node;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.HistoryEnd;
import dev.segue.spi.source.Hold;
import dev.segue.spi.source.PartitionStart;
import dev.segue.spi.source.Preview;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Replayable;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.Split;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A source that counts as drained after its first rows. It is never told of a commit, so it
 * acknowledges nothing and deletes nothing.
 */
sealed class SampledSource implements Source {
  /** Ends a source whose rate limit allows only a few rows a batch. */
  private static final int MOST_BATCHES = 200;

  private final Source source;
  private final Runnable onCut;
  private long plannedRows;
  private long rows;
  private int batches;
  private boolean isCut;

  SampledSource(Source source, Runnable onCut) {
    this.source = source;
    this.onCut = onCut;
  }

  @Override
  public void refresh() throws IOException {
    source.refresh();
  }

  @Override
  public Backlog backlog() {
    Backlog whole = source.backlog();
    return isCut ? new Backlog(0, whole.done(), whole.unit(), false) : whole;
  }

  @Override
  public List<Split> plan() throws IOException {
    return noted(source.plan());
  }

  @Override
  public List<Split> plan(long mostRows) throws IOException {
    return noted(source.plan(mostRows));
  }

  @Override
  public Optional<Preview> preview(EventTime time) throws IOException {
    return source.preview(time);
  }

  @Override
  public void advance(List<Node> results) throws IOException {
    source.advance(results);
    rows += plannedRows;
    batches++;
    // A batch aims at the sample's size, and may fall a little short of it.
    isCut =
        (rows > Sample.SOURCE_ROWS * 9 / 10 || batches == MOST_BATCHES)
            && !source.backlog().isEmpty();
    if (isCut) {
      onCut.run();
    }
  }

  @Override
  public Node position() {
    return source.position();
  }

  @Override
  public Node describeOffset() {
    return source.describeOffset();
  }

  @Override
  public Hold hold(EventTime time) throws IOException {
    return isCut ? Hold.NONE : source.hold(time);
  }

  @Override
  public List<PartitionStart> starts() throws IOException {
    return source.starts();
  }

  @Override
  public @Nullable HistoryEnd historyEnd() {
    return isCut ? null : source.historyEnd();
  }

  @Override
  public void close() throws IOException {
    source.close();
  }

  private List<Split> noted(List<Split> splits) {
    plannedRows = splits.stream().mapToLong(Split::estimatedRows).sum();
    return splits;
  }

  /**
   * All of a history is searched for its end, so that the next child starts where it would in a
   * run.
   */
  static final class OfHistory extends SampledSource implements Replayable {
    private final Replayable history;

    OfHistory(Source source, Replayable history, Runnable onCut) {
      super(source, onCut);
      this.history = history;
    }

    @Override
    public List<Split> replay(Projection projection, boolean drained) throws IOException {
      return history.replay(projection, false);
    }

    @Override
    public long size() {
      return history.size();
    }
  }
}
