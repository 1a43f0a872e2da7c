package dev.segue.connectors.table.source;

import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.table.DataFile;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Hold;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Replayable;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the snapshot that the first start fixed, and as the final child each later commit's
 * appends.
 */
final class TableSource implements Source, Replayable {
  /** Keeps a batch of tiny files short enough to commit every few seconds. */
  private static final int MOST_FILES_PER_BATCH = 4096;

  private final Table table;
  private final TableOptions options;
  private final SourceContext context;
  private final Duration pause;
  private final LogFollower log;
  private final ReadQueue queue;
  private final Map<String, TableHold> holds = new HashMap<>();
  private Planned planned = new Planned(0, 0, false, List.of());

  /** Where the last batch ends, and the gaps that it passes. */
  private record Planned(long turn, long row, boolean isUserLimited, List<String> gaps) {}

  /** Owns the table, and looks at it again after each pause. */
  TableSource(Table table, TableOptions options, SourceContext context, Duration pause)
      throws IOException {
    this.table = table;
    this.options = options;
    this.context = context;
    this.pause = pause;
    TablePosition position = TablePosition.of(context.position(), table, options);
    position = position.endingAt(endOf(position));
    log = new LogFollower(table, options, context, position);
    queue = new ReadQueue(position);
    log.follow(position.end()).forEach(queue::add);
  }

  @Override
  public void refresh() throws IOException {
    if (queue.position().end() == null) {
      table.refresh();
      log.follow(null).forEach(queue::add);
    }
  }

  @Override
  public Backlog backlog() {
    return new Backlog(
        queue.waitingBytes(), queue.position().bytesRead(), "bytes", planned.isUserLimited());
  }

  @Override
  public List<Split> plan() throws IOException {
    int mostFiles = requireNonNullElse(options.maxFilesPerTrigger(), Integer.MAX_VALUE);
    long mostRows = requireNonNullElse(options.maxRowsPerTrigger(), Long.MAX_VALUE);
    SplitBuilder builder =
        new SplitBuilder(
            context,
            context.projection(),
            options.onGap(),
            new SplitBuilder.Budget(
                Math.min(mostRows, context.targetRows()),
                context.targetBytes(),
                options.maxRowsPerTrigger() != null,
                context::mayPassOver));
    List<String> gaps = new ArrayList<>();
    int files = 0;
    long row = queue.nextRow();
    long turn = queue.firstTurn();
    for (; turn < queue.endTurn(); turn++) {
      Pending next = queue.at(turn);
      if (next instanceof Pending.Read read) {
        row = Math.max(row, read.fromRow());
        if (files == Math.min(mostFiles, MOST_FILES_PER_BATCH)) {
          break;
        }
        row = builder.take(read.file(), read.columns(), row);
        if (row < read.file().rows()) {
          break;
        }
        files++;
        row = 0;
      } else if (!(next instanceof Pending.Move)) {
        if (turn > queue.firstTurn()) {
          // What came before is committed first, since this may stop the query.
          break;
        }
        gaps.add(passOver(next));
      }
    }
    planned = new Planned(turn, row, files >= mostFiles || builder.rows() >= mostRows, gaps);
    List<Split> splits = builder.build();
    // A commit without new rows gets a batch too, so that the position moves past it before it
    // expires.
    return splits.isEmpty()
        ? List.of(new TableSplit(List.of(), context.projection(), options.onGap(), List.of(), 0))
        : splits;
  }

  @Override
  public void advance(List<Node> results) {
    Set<String> gaps = new LinkedHashSet<>(planned.gaps());
    for (Node result : results) {
      ((Node.Items) result).items().forEach(gap -> gaps.add(NodeReader.read(gap, String.class)));
    }
    gaps.forEach(context::gap);
    queue.advance(planned.turn(), planned.row());
  }

  @Override
  public Node position() {
    return NodeWriter.write(queue.position());
  }

  @Override
  public Node describeOffset() {
    TablePosition position = queue.position();
    return Node.Entries.EMPTY
        .with("version", Node.scalar(position.version().id()))
        .with("files", Node.scalar(position.filesRead()));
  }

  @Override
  public Hold hold(EventTime time) throws IOException {
    return holds
        .computeIfAbsent(time.fingerprint(), unused -> new TableHold(time, context))
        .of(queue);
  }

  @Override
  public void awaitData(Duration most) throws InterruptedException {
    Thread.sleep(Math.min(most.toMillis(), pause.toMillis()));
  }

  /** The last version has all that the earlier ones gave, apart from what was deleted since. */
  @Override
  public List<Split> replay(Projection projection, boolean drained) throws IOException {
    TablePosition position = queue.position();
    Version last = requireNonNullElse(position.end(), position.version());
    if (last.equals(Version.EMPTY) || !table.had(position.table())) {
      return List.of();
    }
    ReadColumns columns = log.columnsOf(projection);
    List<DataFile> files =
        table.files(last, columns).orElse(List.of()).stream()
            .sorted(columns.order(context.timeColumn().orElse(null)))
            .toList();
    return SplitBuilder.ofAll(context, projection, TableOptions.OnGap.WARN, columns.all(), files);
  }

  @Override
  public long size() {
    return requireNonNullElse(queue.position().end(), queue.position().version()).rank();
  }

  @Override
  public void close() throws IOException {
    table.close();
  }

  /** A source that was the final child until now has promised the commits so far. */
  private @Nullable Version endOf(TablePosition position) {
    if (options.travel() != null) {
      return position.version();
    } else if (context.end() != SourceContext.End.FIXED) {
      return null;
    } else if (position.end() != null) {
      return position.end();
    }
    return position.hasStarted() && table.had(position.table())
        ? table.newest()
        : position.version();
  }

  private String passOver(Pending obstacle) {
    if (obstacle instanceof Pending.Change change) {
      throw new SegueException(change.description())
          .withNote(
              "Set `onChange: skip` to pass over such commits, with the rows that they add, or read the table anew with a new checkpoint.");
    }
    return options.onGap().accept(((Pending.Gap) obstacle).description());
  }
}
