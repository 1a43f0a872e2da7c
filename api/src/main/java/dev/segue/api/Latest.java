package dev.segue.api;

import dev.segue.spi.option.Node;
import java.util.stream.Stream;

/**
 * How {@link Dataset#latest} finds each key's newest row. It is immutable: each method gives a new
 * one.
 */
public final class Latest {
  private final Node.Entries properties;

  private Latest(Node.Entries properties) {
    this.properties = properties;
  }

  /**
   * The columns that identify a row. Without {@link #orderBy}, a key's newest row is the last read.
   */
  public static Latest by(String key, String... more) {
    return new Latest(
        PropertyTrees.entry("keys", PropertyTrees.names(Stream.of(Column.named(key, more)))));
  }

  /** What says which row is the newer: the greater. */
  public Latest orderBy(Column... order) {
    return new Latest(properties.with("orderBy", PropertyTrees.expressions(order)));
  }

  /** As {@link #orderBy(Column...)}, in SQL. */
  public Latest orderBy(String order, String... more) {
    return orderBy(Column.parse(order, more));
  }

  /** Makes a row that meets a condition delete its key. */
  public Latest deleteWhen(Column condition) {
    return new Latest(properties.with("deleteWhen", PropertyTrees.expression(condition)));
  }

  /** As {@link #deleteWhen(Column)}, in SQL. */
  public Latest deleteWhen(String condition) {
    return deleteWhen(Column.parse(condition));
  }

  Node.Entries properties() {
    return properties;
  }
}
