package dev.segue.api;

import static java.util.Objects.requireNonNull;

import dev.segue.api.internal.JavaTypes;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Call;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.expression.Operators;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.DataType;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable expression over a row's columns, with Spark SQL's types and results. {@link
 * Functions} makes them. Where a method takes an Object, it takes another Column or a constant.
 */
public final class Column {
  private final Expression expression;

  Column(Expression expression) {
    this.expression = expression;
  }

  /** Addition. */
  public Column plus(@Nullable Object other) {
    return call("+", this, other);
  }

  /** Subtraction. */
  public Column minus(@Nullable Object other) {
    return call("-", this, other);
  }

  /** Multiplication. */
  public Column multiply(@Nullable Object other) {
    return call("*", this, other);
  }

  /** Division, with a fraction. */
  public Column divide(@Nullable Object other) {
    return call("/", this, other);
  }

  /** Division of whole numbers. */
  public Column div(@Nullable Object other) {
    return call("div", this, other);
  }

  /** The remainder. */
  public Column mod(@Nullable Object other) {
    return call("%", this, other);
  }

  /** The bits that both have. */
  public Column bitwiseAND(@Nullable Object other) {
    return call("&", this, other);
  }

  /** The bits that either has. */
  public Column bitwiseOR(@Nullable Object other) {
    return call("|", this, other);
  }

  /** The bits that only one has. */
  public Column bitwiseXOR(@Nullable Object other) {
    return call("^", this, other);
  }

  /** Equality; null if either side is. */
  public Column equalTo(@Nullable Object other) {
    return call("=", this, other);
  }

  /** Inequality; null if either side is. */
  public Column notEqual(@Nullable Object other) {
    return call("!=", this, other);
  }

  /** Equality, for which null equals null. */
  public Column eqNullSafe(@Nullable Object other) {
    return call("<=>", this, other);
  }

  /** Greater than. */
  public Column gt(@Nullable Object other) {
    return call(">", this, other);
  }

  /** Greater than or equal. */
  public Column geq(@Nullable Object other) {
    return call(">=", this, other);
  }

  /** Less than. */
  public Column lt(@Nullable Object other) {
    return call("<", this, other);
  }

  /** Less than or equal. */
  public Column leq(@Nullable Object other) {
    return call("<=", this, other);
  }

  /** Whether it lies between two bounds, both included. */
  public Column between(@Nullable Object lower, @Nullable Object upper) {
    return call("between", this, lower, upper);
  }

  /** Whether it equals any of the values. */
  public Column isin(@Nullable Object... values) {
    return isInCollection(Arrays.asList(values));
  }

  /** Whether it equals any of the values. */
  public Column isInCollection(Collection<?> values) {
    return values.isEmpty() ? of(false) : call("in", prepend(this, values.toArray()));
  }

  /** Logical and. */
  public Column and(Column other) {
    return junction("and", other);
  }

  /** Logical or. */
  public Column or(Column other) {
    return junction("or", other);
  }

  /** Whether it is null. */
  public Column isNull() {
    return call("isnull", this);
  }

  /** Whether it is not null. */
  public Column isNotNull() {
    return call("isnotnull", this);
  }

  /** Whether it is NaN. */
  public Column isNaN() {
    return call("isnan", this);
  }

  /** Whether it matches a pattern with {@code %} and {@code _}. */
  public Column like(Object pattern) {
    return call("like", this, pattern);
  }

  /** As {@link #like}, in any letter case. */
  public Column ilike(Object pattern) {
    return call("ilike", this, pattern);
  }

  /** Whether a regular expression is found in it. */
  public Column rlike(Object pattern) {
    return call("rlike", this, pattern);
  }

  /** Whether it contains some text. */
  public Column contains(Object text) {
    return call("contains", this, text);
  }

  /** Whether it starts with some text. */
  public Column startsWith(Object text) {
    return call("startswith", this, text);
  }

  /** Whether it ends with some text. */
  public Column endsWith(Object text) {
    return call("endswith", this, text);
  }

  /** Part of it, from a position that counts from 1. */
  public Column substr(Object position, Object length) {
    return call("substring", this, position, length);
  }

  /** A struct's field. */
  public Column getField(String name) {
    return new Column(new Expression.Member(value(), name));
  }

  /** An array's element, counting from 0, or a map's value. */
  public Column getItem(Object key) {
    return call(Operators.SUBSCRIPT, this, key);
  }

  /**
   * It as another type, such as {@code decimal(10,2)}. A value that does not fit stops the query.
   */
  public Column cast(String type) {
    return new Column(new Expression.Cast(value(), parseType(type), false));
  }

  /** As {@link #cast(String)}, with a type from {@link DataTypes}. */
  public Column cast(dev.segue.api.DataType type) {
    return cast(type.simpleString());
  }

  /** It as another type, or null if it does not fit. */
  public Column try_cast(String type) {
    return new Column(new Expression.Cast(value(), parseType(type), true));
  }

  /** It under a name. */
  public Column as(String name) {
    return as(new String[] {name});
  }

  /** It under several names, for a generator such as {@code explode} of a map. */
  public Column as(String[] names) {
    return new Column(new Expression.Alias(value(), List.of(names)));
  }

  /** The same as {@link #as(String)}. */
  public Column alias(String name) {
    return as(name);
  }

  /** The same as {@link #as(String)}. */
  public Column name(String name) {
    return as(name);
  }

  /** A rising order, with nulls first. */
  public Column asc() {
    return asc_nulls_first();
  }

  /** A rising order, with nulls first. */
  public Column asc_nulls_first() {
    return new Column(new Expression.Ordering(value(), false, true));
  }

  /** A rising order, with nulls last. */
  public Column asc_nulls_last() {
    return new Column(new Expression.Ordering(value(), false, false));
  }

  /** A falling order, with nulls last. */
  public Column desc() {
    return desc_nulls_last();
  }

  /** A falling order, with nulls first. */
  public Column desc_nulls_first() {
    return new Column(new Expression.Ordering(value(), true, true));
  }

  /** A falling order, with nulls last. */
  public Column desc_nulls_last() {
    return new Column(new Expression.Ordering(value(), true, false));
  }

  /** Adds a case to {@link Functions#when}. */
  public Column when(Column condition, @Nullable Object value) {
    return extendCase("when", List.of(condition.value(), of(value).value()));
  }

  /** Ends {@link Functions#when} with the value for all other rows. */
  public Column otherwise(@Nullable Object value) {
    return extendCase("otherwise", List.of(of(value).value()));
  }

  /** This aggregate over only the rows that meet a condition: SQL's {@code filter (where ...)}. */
  public Column filter(Column condition) {
    if (!(value() instanceof Call call) || call.filter() != null) {
      throw new AnalysisException(
          "`filter` follows an aggregate, once, but here it follows `" + this + "`");
    }
    return new Column(new Call(call.name(), call.arguments(), call.distinct(), condition.value()));
  }

  /** This aggregate, or a function such as {@link Functions#lag}, over each row's window. */
  public Column over(WindowSpec window) {
    return new Column(new Expression.Over(value(), window.definition()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column column && expression.equals(column.expression);
  }

  @Override
  public int hashCode() {
    return expression.hashCode();
  }

  /** The expression as SQL. */
  @Override
  public String toString() {
    return ExpressionPrinter.print(expression);
  }

  Expression expression() {
    return expression;
  }

  /** The expression without its alias. */
  Expression value() {
    return expression instanceof Expression.Alias alias ? alias.value() : expression;
  }

  /** A column as it is, or anything else as a constant. */
  static Column of(@Nullable Object value) {
    return value instanceof Column column
        ? column
        : new Column(AnalysisException.translating(() -> JavaTypes.literal(value)));
  }

  static Column parse(String text) {
    return new Column(AnalysisException.translating(() -> ExpressionParser.parse(text)));
  }

  static Column[] parse(String first, String... rest) {
    return Stream.concat(Stream.of(first), Stream.of(rest))
        .map(Column::parse)
        .toArray(Column[]::new);
  }

  /** A column by name. Dots lead into structs, and backticks quote them. */
  static Column named(String name) {
    Expression path = null;
    for (String part : name.split("\\.(?=(?:[^`]*+`[^`]*+`)*+[^`]*+$)", -1)) {
      boolean quoted = part.length() > 1 && part.startsWith("`") && part.endsWith("`");
      String plain = quoted ? part.substring(1, part.length() - 1).replace("``", "`") : part;
      path =
          part.equals("*")
              ? new Expression.Star(path)
              : path == null
                  ? new Expression.ColumnReference(plain)
                  : new Expression.Member(path, plain);
    }
    return new Column(requireNonNull(path));
  }

  static Column[] named(String first, String... rest) {
    return Stream.concat(Stream.of(first), Stream.of(rest))
        .map(Column::named)
        .toArray(Column[]::new);
  }

  static Column call(String function, @Nullable Object... arguments) {
    return new Column(
        new Call(
            function,
            Arrays.stream(arguments)
                .map(argument -> of(argument).value())
                .toArray(Expression[]::new)));
  }

  static @Nullable Object[] prepend(@Nullable Object first, @Nullable Object[] rest) {
    return Stream.concat(Stream.of(first), Arrays.stream(rest)).toArray();
  }

  private static DataType parseType(String type) {
    return AnalysisException.translating(() -> TypeParser.parseType(type));
  }

  /** A chain stays flat, so that a condition built in a long loop is not deep. */
  private Column junction(String operator, Column other) {
    return value() instanceof Call call && call.name().equals(operator)
        ? extend(call, List.of(other.value()))
        : call(operator, this, other);
  }

  private Column extendCase(String method, List<Expression> more) {
    if (!(expression instanceof Call call)
        || !call.name().equals("case")
        || call.arguments().size() % 2 != 0) {
      throw new AnalysisException(
          "`" + method + "` follows `when`, but here it follows `" + this + "`");
    }
    return extend(call, more);
  }

  private static Column extend(Call call, List<Expression> more) {
    return new Column(
        new Call(
            call.name(),
            Stream.concat(call.arguments().stream(), more.stream()).toList(),
            false,
            null));
  }
}
