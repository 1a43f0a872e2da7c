package dev.segue.connectors.jdbc.sink;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.SqlDatabase;
import dev.segue.connectors.jdbc.type.BinaryEncoder;
import dev.segue.connectors.jdbc.type.PostgresTypes;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads PostgreSQL with {@code COPY}. New rows go straight into the table. Changes, and values that
 * the server must convert, go through a temporary table.
 */
final class PostgresWriter implements TableWriter {
  private static final String STAGE = "pg_temp.segue_stage";

  private final SqlConnection connection;
  private final TargetTable target;
  private final String stageColumns;
  private final CopyLoader toStage;
  private final @Nullable CopyLoader toTable;

  /** For each column, its staged value in a type that the table's column takes. */
  private final List<String> values = new ArrayList<>();

  /**
   * Until a key is seen twice, as while a snapshot is loaded, a batch is first tried as new rows.
   */
  private boolean hasSeenConflict;

  private PostgresWriter(SqlConnection connection, TargetTable target, StructType schema) {
    this.connection = connection;
    this.target = target;
    List<BinaryEncoder> encoders = new ArrayList<>();
    StringBuilder staged = new StringBuilder();
    boolean isDirect = true;
    for (int i = 0; i < schema.size(); i++) {
      DataType type = schema.type(i);
      int oid = target.columns().get(i).code();
      // Without a length, so that a value that is too long is refused and not cut.
      String stored = connection.text("SELECT format_type(?::int::oid, -1)", oid);
      boolean isBinary = PostgresTypes.writesBinary(type, oid);
      encoders.add(new BinaryEncoder(type, isBinary ? oid : PostgresTypes.oidOf(type)));
      staged
          .append("c")
          .append(i)
          .append(' ')
          .append(isBinary ? stored : PostgresTypes.nameOf(type))
          .append(", ");
      values.add("s.c" + i + "::" + stored);
      isDirect &= isBinary;
    }
    stageColumns = staged + "deleted boolean";
    toStage = new CopyLoader(connection, STAGE, encoders, true);
    toTable = isDirect ? new CopyLoader(connection, into(), encoders, false) : null;
  }

  /**
   * Ends the sessions of earlier runs with the same identity, since one that hangs in mid-batch
   * keeps its rows locked.
   */
  static PostgresWriter start(
      SqlConnection connection, TargetTable target, StructType schema, String identity) {
    String application =
        connection.text(
            "SELECT set_config('application_name', 'segue ' || md5(?), false)", identity);
    connection.query(
        """
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ? AND usename = current_user
          AND datname = current_database() AND pid <> pg_backend_pid() AND xact_start IS NOT NULL""",
        row -> row.getBoolean(1),
        application);
    // A batch that the checkpoint has must survive the server's crash.
    if (connection.text("SHOW synchronous_commit").equals("off")) {
      connection.execute("SET synchronous_commit = local");
    }
    return new PostgresWriter(connection, target, schema);
  }

  @Override
  public void insert(Iterable<Batch> rows) {
    if (toTable != null) {
      toTable.load(rows);
    } else {
      stage(rows);
      connection.execute(insertStaged());
    }
  }

  @Override
  public void upsert(Iterable<Batch> rows, UnaryOperator<Iterable<Batch>> lastOfEachKey) {
    boolean hasDeletes = false;
    boolean hasNullKeys = false;
    for (Batch batch : rows) {
      for (int row = 0; row < batch.size(); row++) {
        hasDeletes |= batch.isDelete(row);
        hasNullKeys |= target.hasNullKey(batch, row);
      }
    }
    if (!hasDeletes && !hasNullKeys && insertIfNew(rows)) {
      return;
    }
    stage(lastOfEachKey.apply(rows));
    String keys = connection.names(target.keyColumns());
    String stored =
        target.keyColumns().stream()
            .map(column -> "t." + connection.quote(column.name()))
            .collect(Collectors.joining(", "));
    String staged = target.key().stream().map(values::get).collect(Collectors.joining(", "));
    String delete = "DELETE FROM " + target.sql() + " t USING " + STAGE + " s WHERE ";
    if (hasDeletes) {
      connection.execute(delete + "s.deleted AND (" + stored + ") = (" + staged + ")");
    }
    if (hasNullKeys) {
      // A null conflicts with nothing, so such a row is deleted before it is put. In JSON, two
      // nulls are equal.
      connection.execute(
          delete
              + "NOT ("
              + staged
              + ") IS NOT NULL AND NOT ("
              + stored
              + ") IS NOT NULL AND jsonb_build_array("
              + stored
              + ") = jsonb_build_array("
              + staged
              + ")");
    }
    String updates =
        IntStream.range(0, values.size())
            .filter(column -> !target.key().contains(column))
            .mapToObj(column -> connection.quote(target.columns().get(column).name()))
            .map(name -> name + " = excluded." + name)
            .collect(Collectors.joining(", "));
    connection.execute(
        insertStaged()
            + " ON CONFLICT ("
            + keys
            + ") DO "
            + (updates.isEmpty() ? "NOTHING" : "UPDATE SET " + updates));
  }

  private boolean insertIfNew(Iterable<Batch> rows) {
    if (toTable == null || hasSeenConflict) {
      return false;
    }
    connection.execute("SAVEPOINT segue_insert");
    try {
      toTable.load(rows);
    } catch (SegueException e) {
      if (!SqlDatabase.hasState(e, "23505")) {
        throw e;
      }
      connection.execute("ROLLBACK TO segue_insert");
      hasSeenConflict = true;
    }
    return !hasSeenConflict;
  }

  private void stage(Iterable<Batch> rows) {
    connection.execute(
        "CREATE TEMPORARY TABLE IF NOT EXISTS "
            + STAGE
            + " ("
            + stageColumns
            + ") ON COMMIT DELETE ROWS");
    toStage.load(rows);
  }

  private String into() {
    return target.sql() + " (" + connection.names(target.columns()) + ")";
  }

  private String insertStaged() {
    return "INSERT INTO "
        + into()
        + " OVERRIDING SYSTEM VALUE SELECT "
        + String.join(", ", values)
        + " FROM "
        + STAGE
        + " s WHERE NOT s.deleted";
  }
}
