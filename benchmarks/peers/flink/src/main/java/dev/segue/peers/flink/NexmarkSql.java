package dev.segue.peers.flink;

import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.types.DataType;

/** Nexmark's tables in Flink SQL, and the settings that make its queries fastest. */
final class NexmarkSql {
  static final Map<String, String> SETTINGS =
      Map.of(
          "execution.checkpointing.interval", "30s",
          // Windows buffer their rows in managed memory.
          "taskmanager.memory.managed.size", "512m",
          "table.exec.mini-batch.enabled", "true",
          "table.exec.mini-batch.size", "50000",
          "table.exec.mini-batch.allow-latency", "2s",
          "table.exec.deduplicate.mini-batch.compact-changes-enabled", "true",
          "table.optimizer.agg-phase-strategy", "TWO_PHASE",
          "table.optimizer.distinct-agg.split.enabled", "true",
          // A key's changes reach the sink in order, so it needs no state to sort them.
          "table.exec.sink.upsert-materialize", "NONE");

  private static final String EVENT_TIME = ", WATERMARK FOR ts AS ts - INTERVAL '4' SECOND";
  private static final Map<String, String> TABLES =
      Map.of(
          "person",
          "id BIGINT, name STRING, email STRING, card STRING, city STRING, state STRING,"
              + " ts TIMESTAMP(3), extra STRING"
              + EVENT_TIME,
          "auction",
          "id BIGINT, item STRING, description STRING, opening BIGINT, reserve BIGINT, ts TIMESTAMP(3),"
              + " expires TIMESTAMP(3), seller BIGINT, category BIGINT, extra STRING"
              + EVENT_TIME,
          "bid",
          "auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING,"
              + " ts TIMESTAMP(3), extra STRING"
              + EVENT_TIME,
          CaptionTable.NAME,
          "code BIGINT, caption STRING");

  private NexmarkSql() {}

  /**
   * Adds a query and its output to a job.
   *
   * @param key the columns by which the result is updated, or none if it only appends
   */
  static void attach(StreamExecutionEnvironment flink, String query, List<String> key) {
    StreamTableEnvironment sql = StreamTableEnvironment.create(flink);
    TABLES.forEach(
        (name, columns) ->
            sql.executeSql(
                "CREATE TABLE %s (%s) WITH ('connector' = '%s')"
                    .formatted(name, columns, NexmarkConnector.NAME)));
    Table result = sql.sqlQuery(query);
    TableDescriptor output =
        TableDescriptor.forConnector(NexmarkConnector.NAME).schema(schemaOf(result, key)).build();
    sql.createStatementSet().addInsert(output, result).attachAsDataStream();
  }

  private static Schema schemaOf(Table result, List<String> key) {
    Schema.Builder schema = Schema.newBuilder();
    for (DataTypes.Field field :
        DataType.getFields(result.getResolvedSchema().toSourceRowDataType())) {
      DataType type = field.getDataType();
      schema.column(field.getName(), key.contains(field.getName()) ? type.notNull() : type);
    }
    return (key.isEmpty() ? schema : schema.primaryKey(key)).build();
  }
}
