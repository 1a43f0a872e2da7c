package dev.segue.spi.expression;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An expression as it was written, before its names are resolved. */
public sealed interface Expression extends Serializable {
  /** A constant. Its value is an object as {@code Vector.value} gives them. */
  record Literal(DataType type, @Nullable Object value) implements Expression {}

  /** A column of the input. */
  record ColumnReference(String name) implements Expression {}

  /** {@code base.name}: a struct's field, or a map's value. */
  record Member(Expression base, String name) implements Expression {}

  /** {@code *}, or {@code base.*}. */
  record Star(@Nullable Expression base) implements Expression {}

  /**
   * {@code $name}. As parsed it has no type. Planning gives it one, as a placeholder, and binding
   * gives it a value. An expression's type never depends on that value.
   */
  record Variable(String name, @Nullable DataType type, @Nullable Literal value)
      implements Expression {
    private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");

    /** Refuses a name that no reference could spell. */
    public static String requireName(String name) {
      if (!NAME.matcher(name).matches()) {
        throw new SegueException(
            "`"
                + name
                + "` cannot name a variable. Use letters, digits and `_`, and start with a letter.");
      }
      return name;
    }

    /** The name in a text that is one whole reference, or null. */
    public static @Nullable String nameIn(String text) {
      return text.startsWith("$") && NAME.matcher(text.substring(1)).matches()
          ? text.substring(1)
          : null;
    }
  }

  /** A function or an operator, by its name in lower case. */
  record Call(
      String name, List<Expression> arguments, boolean distinct, @Nullable Expression filter)
      implements Expression {
    public Call(String name, Expression... arguments) {
      this(name, List.of(arguments), false, null);
    }
  }

  /** {@code (a, b) -> body}, as an argument of a function such as {@code transform}. */
  record Lambda(List<String> parameters, Expression body) implements Expression {}

  /** A parameter of a {@link Lambda} around it. */
  record Parameter(String name) implements Expression {}

  /** {@code cast}, or {@code try_cast} if it is lenient. */
  record Cast(Expression value, DataType type, boolean lenient) implements Expression {}

  /** {@code value as name}. Only a generator, such as {@code explode}, takes several names. */
  record Alias(Expression value, List<String> names) implements Expression {}

  /** {@code value desc nulls first}, in an {@code orderBy} or a {@code within group}. */
  record Ordering(Expression value, boolean descending, boolean nullsFirst) implements Expression {}

  /** {@code function over (window)}. */
  record Over(Expression function, WindowDefinition window) implements Expression {}

  /** The expressions directly inside this one. */
  default List<Expression> children() {
    List<Expression> children = new ArrayList<>();
    mapChildren(
        child -> {
          children.add(child);
          return child;
        });
    return children;
  }

  /** This expression with each direct child replaced. */
  default Expression mapChildren(UnaryOperator<Expression> change) {
    if (this instanceof Call call) {
      return new Call(
          call.name(),
          call.arguments().stream().map(change).toList(),
          call.distinct(),
          call.filter() == null ? null : change.apply(call.filter()));
    } else if (this instanceof Member member) {
      return new Member(change.apply(member.base()), member.name());
    } else if (this instanceof Star star && star.base() != null) {
      return new Star(change.apply(star.base()));
    } else if (this instanceof Lambda lambda) {
      return new Lambda(lambda.parameters(), change.apply(lambda.body()));
    } else if (this instanceof Cast cast) {
      return new Cast(change.apply(cast.value()), cast.type(), cast.lenient());
    } else if (this instanceof Alias alias) {
      return new Alias(change.apply(alias.value()), alias.names());
    } else if (this instanceof Ordering ordering) {
      return new Ordering(
          change.apply(ordering.value()), ordering.descending(), ordering.nullsFirst());
    } else if (this instanceof Over over) {
      return new Over(change.apply(over.function()), over.window().mapExpressions(change));
    }
    return this;
  }

  /** This expression with every node replaced, from the leaves up. */
  default Expression transform(UnaryOperator<Expression> change) {
    return change.apply(mapChildren(child -> child.transform(change)));
  }

  /** Every node of a kind in this expression, outer ones first. */
  default <T extends Expression> List<T> find(Class<T> kind) {
    List<T> found = new ArrayList<>();
    if (kind.isInstance(this)) {
      found.add(kind.cast(this));
    }
    for (Expression child : children()) {
      found.addAll(child.find(kind));
    }
    return found;
  }
}
