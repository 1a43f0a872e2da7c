package dev.segue.planner.sql.syntax;

import dev.segue.spi.expression.Expression;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code from} clause as it was written. */
public sealed interface From {
  /** Its relations, from left to right. */
  List<Relation> relations();

  /**
   * A name or a subquery.
   *
   * @param columns other names for all its columns, or none
   */
  record Relation(
      Query source,
      @Nullable Watermark watermark,
      @Nullable String alias,
      List<String> columns,
      int at)
      implements From {
    @Override
    public List<Relation> relations() {
      return List.of(this);
    }

    /** What its columns are qualified by. */
    public @Nullable String qualifier() {
      return alias == null && source instanceof Query.Name name ? name.name() : alias;
    }
  }

  /**
   * A join. With a comma, it is an inner one with no condition.
   *
   * @param using null in a natural join, which uses all the names that both sides have
   */
  record Join(
      From left,
      From right,
      Kind kind,
      boolean asOf,
      @Nullable Located on,
      @Nullable List<Located> using,
      int at)
      implements From {
    @Override
    public List<Relation> relations() {
      return Stream.concat(left.relations().stream(), right.relations().stream()).toList();
    }
  }

  /** {@code watermark time as name delay of delay}. */
  record Watermark(Located time, @Nullable String name, Expression delay) {}

  /** The values of a join's {@code how}. */
  enum Kind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI;

    /** Whether the columns of the right side come out. */
    public boolean givesRight() {
      return this != SEMI && this != ANTI;
    }
  }
}
