package dev.segue.connectors.jdbc.replication;

import dev.segue.connectors.jdbc.client.SqlColumn;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.source.RangeScan;
import dev.segue.connectors.jdbc.source.Relation;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Hold;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import java.util.List;

/**
 * Stands for either phase in a preview. It reads the table's rows and no changes, since those would
 * take a slot and a publication.
 */
final class PreviewSource implements Source {

  private final RangeScan scan;
  private final boolean isSnapshot;

  PreviewSource(
      PostgresOptions options,
      SqlConnection connection,
      boolean isSnapshot,
      SourceContext context) {

    this.isSnapshot = isSnapshot;
    Relation relation = new FollowedTable(options, connection).relation();
    scan =
        new RangeScan(
            connection,
            relation,
            SqlColumn.named(relation.columns(), relation.primaryKey()),
            null,
            options.maxRowsPerTrigger(),
            context);
  }

  @Override
  public void refresh() {}

  @Override
  public Backlog backlog() {
    return isSnapshot ? scan.backlog() : new Backlog(0, 0, "bytes", false);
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
    return Node.scalar(null);
  }

  @Override
  public Node describeOffset() {
    return scan.describeOffset();
  }

  @Override
  public Hold hold(EventTime time) {
    return isSnapshot ? scan.hold(time) : Hold.NONE;
  }

  @Override
  public void close() {
    scan.close();
  }
}
