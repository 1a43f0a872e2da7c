package dev.segue.connectors.jdbc.replication;

import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.source.Relation;
import dev.segue.connectors.jdbc.source.SharedSnapshot;
import dev.segue.connectors.jdbc.source.TableReader;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import dev.segue.spi.vector.Batch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads a table's changes, from where its snapshot began. */
final class ChangeSource implements Source {
  private static final int SPLIT_CHANGES = 4 * Batch.ROWS;

  /**
   * How often the table is checked, and how often a slot moves on while only other tables change.
   */
  private static final Duration UPKEEP_EVERY = Duration.ofSeconds(5);

  private final SqlConnection connection;
  private final SourceContext context;
  private final FollowedTable table;
  private final Relation relation;
  private final Projection projection;
  private final PrimaryKey key;
  private final SnapshotFilter filter;
  private final LogStream stream;
  private final LogReader reader;
  private final long userRows;
  private final long firstLsn;
  private LogPosition position;
  private long end;
  private long confirmed;
  private long upkeepNanos = System.nanoTime();
  private boolean owesCommit;
  private boolean wasUserLimited;

  /** The next batch. While it has any, the connection holds a snapshot that sees them all. */
  private List<RowChange> changes = List.of();

  ChangeSource(
      PostgresOptions options, SqlConnection connection, LogPosition kept, SourceContext context) {
    this.connection = connection;
    this.context = context;
    table = new FollowedTable(options, connection);
    relation = table.relation();
    position = table.resume(kept, context);
    firstLsn = position.lsn();
    confirmed = firstLsn;
    key = PrimaryKey.of(position.table(), context.columns().schema());
    Set<Integer> used = new HashSet<>(context.projection().used());
    used.addAll(key.places());
    projection =
        new Projection(context.projection().schema(), used, context.projection().positions());
    filter = new SnapshotFilter(position.ranges(), key);
    userRows = requireNonNullElse(options.maxRowsPerTrigger(), Long.MAX_VALUE);
    table.slot(position.slot()).takeOver();
    stream =
        LogStream.open(
            connection.database(), position.slot(), table.publication().name(), firstLsn);
    // The coordinator holds a batch's changes, so they get a part of what its rows may take.
    LogReader.Limits limits =
        new LogReader.Limits(userRows, context.targetRows(), context.targetBytes() / 4);
    reader =
        new LogReader(
            stream,
            new ChangeDecoder(position.table(), projection, key, context::warn),
            filter,
            limits,
            position);
    try {
      look();
    } catch (RuntimeException e) {
      stream.close();
      throw e;
    }
  }

  @Override
  public void refresh() {
    if (!changes.isEmpty()) {
      return;
    }
    boolean isUpkeep = System.nanoTime() - upkeepNanos > UPKEEP_EVERY.toNanos();
    if (isUpkeep) {
      upkeepNanos = System.nanoTime();
      table.verify(position);
      if (!table.publication().hasTable()) {
        throw Relation.cannotFollow(
            "the publication `"
                + table.publication().name()
                + "` no longer has "
                + relation.label()
                + ".");
      }
    }
    look();
    // The slot may move only to a place that the checkpoint has, which takes an empty batch.
    owesCommit |= isUpkeep && position.lsn() > confirmed;
  }

  @Override
  public Backlog backlog() {
    long waiting = Math.max(end - position.lsn(), changes.isEmpty() && !owesCommit ? 0 : 1);
    return new Backlog(waiting, position.lsn() - firstLsn, "bytes", wasUserLimited);
  }

  @Override
  public List<Split> plan() {
    fill();
    boolean needsLookups = changes.stream().anyMatch(change -> change.lacksAny(projection));
    TableReader rows =
        relation.reader(projection, needsLookups ? SharedSnapshot.export(connection) : null);
    List<Split> splits = new ArrayList<>();
    for (int from = 0; from == 0 || from < changes.size(); from += SPLIT_CHANGES) {
      splits.add(
          new ChangeSplit(
              rows,
              key,
              List.copyOf(changes.subList(from, Math.min(changes.size(), from + SPLIT_CHANGES)))));
    }
    return splits;
  }

  @Override
  public void advance(List<Node> results) {
    connection.rollback();
    wasUserLimited = changes.size() >= userRows;
    changes = List.of();
    owesCommit = false;
    position = reader.move(position);
  }

  @Override
  public Node position() {
    return NodeWriter.write(position);
  }

  @Override
  public Node describeOffset() {
    return NodeWriter.write(
        new TreeMap<>(Map.of("lsn", Lsn.format(position.lsn()), "slot", position.slot())));
  }

  @Override
  public void committed() {
    confirmed = position.lsn();
    stream.confirm(confirmed);
  }

  @Override
  public void close() {
    stream.close();
    connection.close();
  }

  private void look() {
    end = Lsn.endOfLog(connection);
    fill();
  }

  /** Reads on until there is a batch, or nothing is left. */
  private void fill() {
    while (changes.isEmpty() && position.lsn() < end) {
      SharedSnapshot.begin(connection);
      List<RowChange> read =
          reader.read(
              end,
              context.end() == SourceContext.End.OPEN,
              Visibility.parse(Visibility.current(connection)));
      changes = position.ranges().isEmpty() ? read : filter.unseen(read, connection);
      if (changes.isEmpty()) {
        connection.rollback();
        position = reader.move(position);
      }
      if (read.isEmpty() && position.lsn() < end) {
        // The next commit is logged, but not yet visible.
        Polling.pause();
      }
    }
  }
}
