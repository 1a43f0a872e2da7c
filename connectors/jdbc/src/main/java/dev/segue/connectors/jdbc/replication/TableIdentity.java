package dev.segue.connectors.jdbc.replication;

import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.TableName;
import dev.segue.connectors.jdbc.source.Relation;
import java.util.List;
import java.util.Optional;

/**
 * What must stay the same for a table's changes to fit the rows that were read before.
 *
 * @param id its OID
 * @param key the names of its primary key's columns
 */
record TableIdentity(String name, long id, List<String> key, List<Column> columns) {
  /**
   * A column's type.
   *
   * @param type as SQL spells it
   * @param collation a {@code COLLATE} clause, or nothing
   */
  record Column(String name, long typeId, int modifier, String type, String collation) {}

  static TableIdentity of(SqlConnection connection, TableName table) {
    String name = table.sql(connection);
    List<Column> columns =
        connection.query(
            """
            SELECT attname, atttypid, atttypmod, format_type(atttypid, atttypmod),
              CASE WHEN attcollation = 0 THEN '' ELSE ' COLLATE ' || attcollation::regcollation END
            FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum""",
            row ->
                new Column(
                    row.getString(1),
                    row.getLong(2),
                    row.getInt(3),
                    row.getString(4),
                    row.getString(5)),
            name);
    return new TableIdentity(
        table.toString(),
        Long.parseLong(connection.text("SELECT ?::regclass::oid", name)),
        table.primaryKey(connection),
        columns);
  }

  Optional<Column> column(String wanted) {
    return columns.stream().filter(column -> column.name.equals(wanted)).findFirst();
  }

  /** Throws unless the table as it is now is this one, perhaps with more columns. */
  void requireSame(TableIdentity now) {
    if (now.id != id) {
      throw Relation.cannotFollow(
          now.name.equals(name)
              ? name + " has been dropped and made again, or is in another database."
              : "the checkpoint follows " + name + ", but the job now names " + now.name + ".");
    }
    for (Column column : columns) {
      Column current =
          now.column(column.name).orElseThrow(() -> Relation.changed(name, column.name, "is gone"));
      if (current.typeId != column.typeId || current.modifier != column.modifier) {
        throw Relation.changed(
            name, column.name, "has changed its type from " + column.type + " to " + current.type);
      }
    }
    if (!now.key.equals(key)) {
      throw Relation.cannotFollow(
          "the primary key of " + name + " was " + key + ", and is now " + now.key + ".");
    }
  }
}
