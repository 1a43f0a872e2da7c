package dev.segue.connectors.jdbc.replication;

import dev.segue.connectors.jdbc.client.ConnectionOptions;
import dev.segue.connectors.jdbc.client.SqlDatabase;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of the {@code postgres} source. */
public record PostgresOptions(
    @Property(value = "The database.", shape = Property.Shape.INLINE) ConnectionOptions connection,
    @Property("The table to follow, as `name` or `schema.name`. It needs a primary key.")
        String table,
    @Property(
            "The replication slot, which is made if it is missing. By default its name comes from the table and the checkpoint.")
        @Nullable String slot,
    @Property(
            "The publication, which is made if it is missing. By default its name comes from the table.")
        @Nullable String publication,
    @Property(value = "Columns to read as text, whatever their type.", orElse = "[]")
        List<String> asText,
    @Property("About the most rows in one batch. It does not split a transaction.")
        @Nullable Long maxRowsPerTrigger,
    @Property(
            value =
                "What a lost slot does: `fail`, or `warn` and go on without the changes that it held.",
            orElse = "fail")
        OnGap onGap) {

  /** What to do about changes that are gone. */
  public enum OnGap {
    FAIL,
    WARN
  }

  public PostgresOptions {
    if (slot != null && !slot.matches("[a-z0-9_]{1,63}")) {
      throw new SegueException(
          "`slot` takes up to 63 small letters, digits and underscores, but is `" + slot + "`.");
    }
    Limits.requirePositive("maxRowsPerTrigger", maxRowsPerTrigger);
  }

  SqlDatabase database() {
    SqlDatabase database = connection.database();
    if (!database.isPostgres()) {
      throw new SegueException("`url` must start with jdbc:postgresql:, but is " + database + ".")
          .withNote("For another database, use a `jdbc` source followed by Debezium's topic.");
    }
    return database;
  }
}
