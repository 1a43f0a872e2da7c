package dev.segue.connectors.jdbc.sink;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.type.JdbcValues;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.vector.Batch;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes with the statements that every database has. */
final class StatementWriter implements TableWriter {
  private final SqlConnection connection;
  private final TargetTable target;
  private final List<Integer> all;
  private final List<String> names;

  /** The columns that an update sets. */
  private final List<Integer> updated;

  private final String insert;
  private final String update;

  StatementWriter(SqlConnection connection, TargetTable target) {
    this.connection = connection;
    this.target = target;
    all = IntStream.range(0, target.columns().size()).boxed().toList();
    insert =
        "INSERT INTO "
            + target.sql()
            + " ("
            + connection.names(target.columns())
            + ") VALUES ("
            + String.join(", ", Collections.nCopies(all.size(), "?"))
            + ")";
    names = target.columns().stream().map(column -> connection.quote(column.name())).toList();
    List<Integer> others = all.stream().filter(column -> !target.key().contains(column)).toList();
    updated = others.isEmpty() ? all : others;
    update =
        updated.stream()
            .map(column -> names.get(column) + " = ?")
            .collect(Collectors.joining(", ", "UPDATE " + target.sql() + " SET ", ""));
  }

  @Override
  public void insert(Iterable<Batch> rows) {
    connection.call(
        jdbc -> {
          try (PreparedStatement statement = jdbc.prepareStatement(insert)) {
            for (Batch batch : rows) {
              for (int row = 0; row < batch.size(); row++) {
                if (!batch.isDelete(row)) {
                  bind(statement, all, batch, row).addBatch();
                }
              }
              statement.executeBatch();
            }
            return statement;
          }
        });
  }

  /**
   * Databases share no statement for an upsert, so a put is an update, and an insert if that finds
   * no row.
   */
  @Override
  public void upsert(Iterable<Batch> rows, UnaryOperator<Iterable<Batch>> lastOfEachKey) {
    Map<String, PreparedStatement> statements = new HashMap<>();
    try {
      for (Batch batch : lastOfEachKey.apply(rows)) {
        int[] added =
            IntStream.range(0, batch.size())
                .filter(
                    row ->
                        connection.call(jdbc -> change(batch, row, statements)) == 0
                            && !batch.isDelete(row))
                .toArray();
        if (added.length > 0) {
          insert(List.of(batch.select(added, added.length)));
        }
      }
    } finally {
      statements.values().forEach(Resources::discard);
    }
  }

  /** Updates or deletes a key's row, and returns how many there were. */
  private int change(Batch batch, int row, Map<String, PreparedStatement> statements)
      throws SQLException {
    List<Integer> parameters = new ArrayList<>(batch.isDelete(row) ? List.of() : updated);
    StringBuilder sql =
        new StringBuilder(batch.isDelete(row) ? "DELETE FROM " + target.sql() : update);
    String joint = " WHERE ";
    for (int column : target.key()) {
      boolean isNull = batch.column(column).isNull(row);
      sql.append(joint).append(names.get(column)).append(isNull ? " IS NULL" : " = ?");
      if (!isNull) {
        parameters.add(column);
      }
      joint = " AND ";
    }
    PreparedStatement statement = statements.get(sql.toString());
    if (statement == null) {
      statement = connection.prepare(sql.toString(), List.of());
      statements.put(sql.toString(), statement);
    }
    return bind(statement, parameters, batch, row).executeUpdate();
  }

  private PreparedStatement bind(
      PreparedStatement statement, List<Integer> columns, Batch batch, int row)
      throws SQLException {
    for (int i = 0; i < columns.size(); i++) {
      JdbcValues.bind(
          statement,
          i + 1,
          batch.column(columns.get(i)),
          row,
          target.columns().get(columns.get(i)).code());
    }
    return statement;
  }
}
