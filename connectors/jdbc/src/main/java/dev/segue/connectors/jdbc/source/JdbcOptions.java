package dev.segue.connectors.jdbc.source;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.jdbc.client.ConnectionOptions;
import dev.segue.connectors.jdbc.client.SqlColumn;
import dev.segue.connectors.jdbc.client.SqlConnection;
import dev.segue.connectors.jdbc.client.TableName;
import dev.segue.connectors.jdbc.type.JdbcValues;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of the {@code jdbc} source. */
public record JdbcOptions(
    @Property(value = "The database.", shape = Property.Shape.INLINE) ConnectionOptions connection,
    @Property("The table or view to read, as `name` or `schema.name`.") @Nullable String table,
    @Property("A query to read in place of a table.") @Nullable String query,
    @Property(
            "The column whose ranges are read in parallel. It should have an index. By default it is the primary key.")
        @Nullable String splitBy,
    @Property(value = "Columns to read as text, whatever their type.", orElse = "[]")
        List<String> asText,
    @Property("About the most rows in one batch.") @Nullable Long maxRowsPerTrigger) {

  public JdbcOptions {
    if ((table == null) == (query == null)) {
      throw new SegueException("give either `table` or `query`.");
    }
    Limits.requirePositive("maxRowsPerTrigger", maxRowsPerTrigger);
  }

  Relation describe(SqlConnection sql) {
    return table != null
        ? Relation.ofTable(sql, TableName.require(sql, table))
        : Relation.ofQuery(sql, requireNonNull(query));
  }

  /** The columns to split by; none if there are none that can be. */
  List<SqlColumn> splitKey(SqlConnection sql, Relation relation) {
    List<SqlColumn> key =
        SqlColumn.named(
            relation.columns(), splitBy == null ? relation.primaryKey() : List.of(splitBy));
    if (sql.database().isPostgres() || key.isEmpty()) {
      return key;
    }
    // Not every database can compare several columns at once.
    SqlColumn first = key.get(0);
    if (splitBy != null && !JdbcValues.isParsed(first.type())) {
      throw new SegueException(
          "`splitBy` must be a whole number, a decimal, a date, a time or text, but `"
              + splitBy
              + "` is "
              + first.type()
              + ".");
    }
    return JdbcValues.isParsed(first.type()) ? List.of(first) : List.of();
  }
}
