package dev.segue.connectors.jdbc.sink;

import dev.segue.connectors.jdbc.client.ConnectionOptions;
import dev.segue.connectors.jdbc.client.TableName;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of the {@code jdbc} sink. */
public record JdbcSinkOptions(
    @Property(value = "The database.", shape = Property.Shape.INLINE) ConnectionOptions connection,
    @Property("The table to write, as `name` or `schema.name`. It is created if it is missing.")
        String table,
    @Property(
            "The columns to upsert by. By default they are a change stream's key, and plain rows are appended.")
        @Nullable List<String> keys) {
  public JdbcSinkOptions {
    TableName.parse(table);
    if (keys != null && keys.isEmpty()) {
      throw new SegueException("`keys` needs a column. Leave it out to append.");
    }
  }
}
