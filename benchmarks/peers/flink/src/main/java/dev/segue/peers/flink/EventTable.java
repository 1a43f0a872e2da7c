package dev.segue.peers.flink;

import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/** One of Nexmark's streams. Only the columns that the query uses are read. */
final class EventTable implements ScanTableSource, SupportsProjectionPushDown {
  private final String stream;
  private RowType used;

  EventTable(String stream, RowType used) {
    this.stream = stream;
    this.used = used;
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return SourceProvider.of(ParquetFiles.source(ParquetFiles.INPUT + "/" + stream, used));
  }

  @Override
  public void applyProjection(int[][] paths, DataType projected) {
    used = (RowType) projected.getLogicalType();
  }

  @Override
  public boolean supportsNestedProjection() {
    return false;
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public DynamicTableSource copy() {
    return new EventTable(stream, used);
  }

  @Override
  public String asSummaryString() {
    return stream;
  }
}
