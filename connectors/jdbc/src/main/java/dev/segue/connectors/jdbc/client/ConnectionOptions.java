package dev.segue.connectors.jdbc.client;

import dev.segue.spi.option.Property;
import org.jspecify.annotations.Nullable;

/** The options that say how to reach a database. */
public record ConnectionOptions(
    @Property("The database, such as `jdbc:postgresql://host:5432/shop`.") String url,
    @Property("The user to log in as.") @Nullable String user,
    @Property(value = "That user's password.", secret = true) @Nullable String password) {

  public SqlDatabase database() {
    return SqlDatabase.of(url, user, password);
  }

  @Override
  public String toString() {
    return database().toString();
  }
}
