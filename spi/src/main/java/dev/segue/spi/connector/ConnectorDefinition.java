package dev.segue.spi.connector;

import dev.segue.spi.option.Node;
import java.util.List;

/**
 * A kind of source or sink, found through {@link java.util.ServiceLoader}. Its class should load
 * little until it is used.
 *
 * @param <O> its options, described with {@link dev.segue.spi.option.Property}
 */
public interface ConnectorDefinition<O extends Record> {
  /** Its key in a job file, and its {@code format} in Java. */
  String name();

  Class<O> optionsType();

  /** Turns other spellings of its options, such as Spark's, into its own. */
  default Node respell(Node options) {
    return options;
  }

  /** The resolved folders that it reads or writes, so that a query never reads its own output. */
  default List<String> folders(O options, ConnectorContext context) {
    return List.of();
  }
}
