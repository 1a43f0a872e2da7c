package dev.segue.api;

import dev.segue.spi.option.Node;

/**
 * An immutable choice of each group's first rows, for {@link Dataset#top(Top)}. Until {@link #per}
 * says otherwise, all rows form one group.
 */
public final class Top {
  private final Node.Entries properties;

  private Top(Node.Entries properties) {
    this.properties = properties;
  }

  /** So many rows of each group. */
  public static Top of(int n) {
    return of(Column.of(n));
  }

  /** As many rows of each group as a param says. */
  public static Top of(Column n) {
    return new Top(PropertyTrees.entry("n", PropertyTrees.data(n))).per();
  }

  /**
   * The same for groups by some columns. If one is a window, a group's rows leave when it closes;
   * otherwise the result is a change stream.
   */
  public Top per(Column... columns) {
    return with("per", PropertyTrees.expressions(columns));
  }

  /** As {@link #per(Column...)}, by name. */
  public Top per(String column, String... more) {
    return per(Column.named(column, more));
  }

  /** The same in an order. */
  public Top orderBy(Column... order) {
    return with("orderBy", PropertyTrees.expressions(order));
  }

  /** The same in an order such as {@code amount desc}. */
  public Top orderBy(String order, String... more) {
    return orderBy(Column.parse(order, more));
  }

  /** The same, with each row's rank in a new column. */
  public Top rank(String column) {
    return with("rank", PropertyTrees.text(column));
  }

  /** The same, but rows that tie share a rank and all stay. */
  public Top withTies() {
    return with("ties", Node.scalar(true));
  }

  Node properties() {
    return properties;
  }

  private Top with(String key, Node value) {
    return new Top(properties.with(key, value));
  }
}
