package dev.segue.connectors.jdbc.source;

import dev.segue.connectors.jdbc.client.SqlConnection;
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
import org.jspecify.annotations.Nullable;

/** Reads a table or a query once. */
final class JdbcSource implements Source {
  private final SqlConnection connection;
  private final RangeScan scan;

  JdbcSource(JdbcOptions options, SqlConnection connection, SourceContext context) {
    this.connection = connection;
    Relation relation = options.describe(connection);
    scan =
        new RangeScan(
            connection,
            relation,
            options.splitKey(connection, relation),
            progressAt(context.position()),
            options.maxRowsPerTrigger(),
            context);
  }

  static RangeScan.@Nullable Progress progressAt(@Nullable Node position) {
    return position == null || position.isNull()
        ? null
        : NodeReader.read(position, RangeScan.Progress.class);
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
    scan.advance(results);
  }

  @Override
  public Node position() {
    return NodeWriter.write(scan.progress());
  }

  @Override
  public Node describeOffset() {
    return scan.describeOffset();
  }

  @Override
  public Hold hold(EventTime time) {
    return scan.hold();
  }

  @Override
  public void close() {
    connection.close();
  }
}
