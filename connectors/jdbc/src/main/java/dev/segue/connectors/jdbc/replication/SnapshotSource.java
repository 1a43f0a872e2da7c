package dev.segue.connectors.jdbc.replication;

import dev.segue.connectors.jdbc.client.SqlColumn;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.source.RangeScan;
import dev.segue.connectors.jdbc.source.Relation;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Hold;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's rows while its writers go on. No one moment of the table is read, since that
 * would take one long transaction. Each batch reads its keys under a snapshot of its own, and notes
 * that for {@link SnapshotFilter}.
 */
final class SnapshotSource implements Source {
  private final SqlConnection connection;
  private final FollowedTable table;
  private final RangeScan scan;
  private LogPosition log;

  /** What the checkpoint keeps. */
  record Position(LogPosition log, RangeScan.Progress scan) {
    /** Null if no batch has been read, so that the job may still change. */
    static @Nullable Position read(@Nullable Node node) {
      Position position = NodeReader.readNullable(node, Position.class);
      return position == null || (position.scan.after().isEmpty() && !position.scan.done())
          ? null
          : position;
    }
  }

  SnapshotSource(PostgresOptions options, SqlConnection connection, SourceContext context) {
    this.connection = connection;
    table = new FollowedTable(options, connection);
    Position kept = Position.read(context.position());
    log = kept == null ? table.start(context) : table.resume(kept.log, context);
    Relation relation = table.relation();
    scan =
        new RangeScan(
            connection,
            relation,
            SqlColumn.named(relation.columns(), relation.primaryKey()),
            kept == null ? null : kept.scan,
            options.maxRowsPerTrigger(),
            context);
  }

  @Override
  public void refresh() {}

  @Override
  public Backlog backlog() {
    return scan.backlog();
  }

  @Override
  public List<Split> plan() {
    return scan.plan();
  }

  @Override
  public void advance(List<Node> results) {
    String snapshot = Visibility.current(connection);
    long before = Lsn.parse(connection.text("SELECT pg_current_wal_insert_lsn()"));
    scan.advance(results);
    table.verify(log);
    log = log.plus(new LogPosition.Range(scan.progress().after(), snapshot, before));
  }

  @Override
  public Node position() {
    return NodeWriter.write(new Position(log, scan.progress()));
  }

  @Override
  public Node describeOffset() {
    return NodeWriter.write(
        new TreeMap<>(Map.of("rows", scan.progress().rows(), "slot", log.slot())));
  }

  @Override
  public Hold hold(EventTime time) {
    return scan.hold(time);
  }

  @Override
  public void close() {
    connection.close();
  }
}
