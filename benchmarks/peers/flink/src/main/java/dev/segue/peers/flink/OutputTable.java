package dev.segue.peers.flink;

import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;

/**
 * A query's result in Parquet. A keyed one takes upserts, which spares Flink its retractions, and
 * is written as Segue's {@code changelog} writes it: with {@code op} as the last column.
 */
record OutputTable(RowType columns, boolean isKeyed) implements DynamicTableSink {
  private static final RowData PUT = GenericRowData.of(StringData.fromString("put"));
  private static final RowData DELETE = GenericRowData.of(StringData.fromString("delete"));

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode offered) {
    return isKeyed ? ChangelogMode.upsert() : ChangelogMode.insertOnly();
  }

  @Override
  public DataStreamSinkProvider getSinkRuntimeProvider(Context context) {
    return (provider, rows) ->
        isKeyed ? writeChanges(rows) : rows.sinkTo(ParquetFiles.sink(columns));
  }

  @Override
  public DynamicTableSink copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "out";
  }

  private DataStreamSink<RowData> writeChanges(DataStream<RowData> changes) {
    RowType.RowField op = new RowType.RowField("op", VarCharType.STRING_TYPE);
    RowType written =
        new RowType(Stream.concat(columns.getFields().stream(), Stream.of(op)).toList());
    return changes
        .map(OutputTable::withOp, InternalTypeInfo.of(written))
        .sinkTo(ParquetFiles.sink(written));
  }

  private static RowData withOp(RowData change) {
    return new JoinedRowData(
        change,
        switch (change.getRowKind()) {
          case INSERT, UPDATE_AFTER -> PUT;
          case DELETE, UPDATE_BEFORE -> DELETE;
        });
  }
}
