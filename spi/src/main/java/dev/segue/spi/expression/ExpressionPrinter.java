package dev.segue.spi.expression;

import dev.segue.spi.expression.Expression.Alias;
import dev.segue.spi.expression.Expression.Call;
import dev.segue.spi.expression.Expression.Cast;
import dev.segue.spi.expression.Expression.ColumnReference;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.expression.Expression.Member;
import dev.segue.spi.expression.Expression.Ordering;
import dev.segue.spi.expression.Expression.Star;
import dev.segue.spi.expression.Expression.Variable;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes expressions as canonical SQL, which {@link ExpressionParser} reads back. */
public final class ExpressionPrinter {
  /** From the loosest binding to the tightest. */
  private enum Precedence {
    OR,
    AND,
    NOT,
    PREDICATE,
    COMPARISON,
    BITWISE_OR,
    BITWISE_XOR,
    BITWISE_AND,
    SHIFT,
    ADDITIVE,
    MULTIPLICATIVE,
    SIGN,
    PRIMARY
  }

  private static final Set<String> AMBIGUOUS_NAMES =
      Set.of("interval", "both", "leading", "trailing", "from");

  private final StringBuilder out = new StringBuilder();

  private ExpressionPrinter() {}

  /** An expression's text. A variable is {@code $name}, whether or not it is bound. */
  public static String print(Expression expression) {
    ExpressionPrinter printer = new ExpressionPrinter();
    printer.write(expression, Precedence.OR);
    return printer.out.toString();
  }

  /** The text of a constant, whose value is an object as {@code Vector.value} gives them. */
  public static String literal(DataType type, @Nullable Object value) {
    return LiteralPrinter.print(type, value);
  }

  private void write(Expression expression, Precedence least) {
    if (expression instanceof Call call) {
      Precedence own = precedence(call);
      boolean enclosed = own.compareTo(least) < 0;
      out.append(enclosed ? "(" : "");
      writeCall(call, own);
      out.append(enclosed ? ")" : "");
    } else if (expression instanceof Literal literal) {
      String text = literal(literal.type(), literal.value());
      out.append(
          least == Precedence.PRIMARY && literal.type().isNumeric() ? "(" + text + ")" : text);
    } else if (expression instanceof ColumnReference column) {
      out.append(quote(column.name()));
    } else if (expression instanceof Expression.Parameter parameter) {
      out.append(quote(parameter.name()));
    } else if (expression instanceof Expression.Lambda lambda) {
      String names =
          lambda.parameters().stream()
              .map(ExpressionPrinter::quote)
              .collect(Collectors.joining(", "));
      out.append(lambda.parameters().size() == 1 ? names : "(" + names + ")").append(" -> ");
      write(lambda.body(), Precedence.OR);
    } else if (expression instanceof Variable variable) {
      out.append('$').append(variable.name());
    } else if (expression instanceof Cast cast) {
      out.append(cast.lenient() ? "try_cast(" : "cast(");
      write(cast.value(), Precedence.OR);
      out.append(" as ").append(cast.type()).append(')');
    } else {
      writeSuffixed(expression);
    }
  }

  private void writeSuffixed(Expression expression) {
    if (expression instanceof Member member) {
      write(member.base(), Precedence.PRIMARY);
      out.append('.').append(Field.quote(member.name()));
    } else if (expression instanceof Star star) {
      if (star.base() != null) {
        write(star.base(), Precedence.PRIMARY);
        out.append('.');
      }
      out.append('*');
    } else if (expression instanceof Alias alias) {
      write(alias.value(), Precedence.OR);
      String names = alias.names().stream().map(Field::quote).collect(Collectors.joining(", "));
      out.append(" as ").append(alias.names().size() == 1 ? names : "(" + names + ")");
    } else if (expression instanceof Expression.Over over) {
      write(over.function(), Precedence.PRIMARY);
      out.append(" over ").append(over.window());
    } else if (expression instanceof Ordering ordering) {
      write(ordering.value(), Precedence.OR);
      out.append(ordering.descending() ? " desc" : " asc");
      if (ordering.nullsFirst() == ordering.descending()) {
        out.append(ordering.nullsFirst() ? " nulls first" : " nulls last");
      }
    }
  }

  private static Precedence precedence(Call call) {
    int count = call.arguments().size();
    String name = call.name().split(" ", 2)[0];
    if (call.distinct() || call.filter() != null) {
      return Precedence.PRIMARY;
    }
    return switch (name) {
      case "or" -> Precedence.OR;
      case "and" -> Precedence.AND;
      case "not" -> Precedence.NOT;
      case "in", "between" -> Precedence.PREDICATE;
      case "isnull", "isnotnull" -> count == 1 ? Precedence.PREDICATE : Precedence.PRIMARY;
      case "like", "ilike", "rlike" -> count == 2 ? Precedence.PREDICATE : Precedence.PRIMARY;
      case "|" -> Precedence.BITWISE_OR;
      case "^" -> Precedence.BITWISE_XOR;
      case "&" -> Precedence.BITWISE_AND;
      case "<<", ">>", ">>>" -> Precedence.SHIFT;
      case "+", "-", "||", "~" -> count == 1 ? Precedence.SIGN : Precedence.ADDITIVE;
      case "*", "/", "%", "div" -> count > 1 ? Precedence.MULTIPLICATIVE : Precedence.PRIMARY;
      default -> Operators.COMPARISONS.contains(name) ? Precedence.COMPARISON : Precedence.PRIMARY;
    };
  }

  private void writeCall(Call call, Precedence precedence) {
    switch (precedence) {
      case PRIMARY -> writePrimary(call);
      case PREDICATE -> writePredicate(call);
      case NOT -> {
        out.append("not ");
        write(call.arguments().get(0), Precedence.NOT);
      }
      case SIGN -> {
        out.append(call.name());
        write(call.arguments().get(0), Precedence.PRIMARY);
      }
      default -> writeInfix(call, precedence);
    }
  }

  private void writeInfix(Call call, Precedence precedence) {
    List<String> chain = Operators.ofChain(call);
    Precedence tighter = Precedence.values()[precedence.ordinal() + 1];
    write(call.arguments().get(0), precedence);
    for (int i = 1; i < call.arguments().size(); i++) {
      out.append(' ').append(chain.isEmpty() ? call.name() : chain.get(i - 1)).append(' ');
      write(call.arguments().get(i), tighter);
    }
  }

  private void writePredicate(Call call) {
    List<Expression> rest = call.arguments().subList(1, call.arguments().size());
    write(call.arguments().get(0), Precedence.COMPARISON);
    switch (call.name()) {
      case "isnull" -> out.append(" is null");
      case "isnotnull" -> out.append(" is not null");
      case "in" -> {
        out.append(" in (");
        writeAll(rest, ", ", Precedence.OR);
        out.append(')');
      }
      default -> {
        out.append(' ').append(call.name()).append(' ');
        writeAll(rest, " and ", Precedence.COMPARISON);
      }
    }
  }

  private void writePrimary(Call call) {
    List<Expression> arguments = call.arguments();
    switch (call.name()) {
      case "case", Operators.CASE_OF -> writeCase(call);

      case Operators.SUBSCRIPT -> {
        write(arguments.get(0), Precedence.PRIMARY);
        out.append('[');
        write(arguments.get(1), Precedence.OR);
        out.append(']');
      }
      default -> {
        out.append(call.name()).append(call.distinct() ? "(distinct " : "(");
        int plain =
            (int) arguments.stream().takeWhile(argument -> !(argument instanceof Ordering)).count();
        writeAll(arguments.subList(0, plain), ", ", Precedence.OR);
        if (plain < arguments.size()) {
          out.append(") within group (order by ");
          writeAll(arguments.subList(plain, arguments.size()), ", ", Precedence.OR);
        }
        if (call.filter() != null) {
          out.append(") filter (where ");
          write(call.filter(), Precedence.OR);
        }
        out.append(')');
      }
    }
  }

  private void writeCase(Call call) {
    List<Expression> parts = call.arguments();
    int first = call.name().equals("case") ? 0 : 1;
    out.append("case");
    for (int i = 0; i < parts.size(); i++) {
      String opening = i + 1 == parts.size() ? " else " : " when ";
      out.append(i < first ? " " : (i - first) % 2 == 0 ? opening : " then ");
      write(parts.get(i), Precedence.OR);
    }
    out.append(" end");
  }

  private void writeAll(List<Expression> items, String separator, Precedence least) {
    for (int i = 0; i < items.size(); i++) {
      out.append(i == 0 ? "" : separator);
      write(items.get(i), least);
    }
  }

  private static String quote(String column) {
    String lower = column.toLowerCase(Locale.ROOT);
    return Operators.RESERVED.contains(lower) || AMBIGUOUS_NAMES.contains(lower)
        ? "`" + column + "`"
        : Field.quote(column);
  }
}
