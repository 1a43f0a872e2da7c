package dev.segue.peers.flink;

import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.types.logical.RowType;

/**
 * Stands in for the {@code filesystem} connector, which reads files in no order, looks nothing up
 * and refuses updates.
 */
public final class NexmarkConnector implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  static final String NAME = "nexmark";

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context table) {
    String name = table.getObjectIdentifier().getObjectName();
    return name.equals(CaptionTable.NAME)
        ? new CaptionTable()
        : new EventTable(name, columnsOf(table));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context table) {
    return new OutputTable(columnsOf(table), table.getPrimaryKeyIndexes().length > 0);
  }

  private static RowType columnsOf(Context table) {
    return (RowType) table.getPhysicalRowDataType().getLogicalType();
  }
}
