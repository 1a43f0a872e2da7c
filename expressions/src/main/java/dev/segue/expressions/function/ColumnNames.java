package dev.segue.expressions.function;

import dev.segue.expressions.cast.Coercion;
import dev.segue.expressions.kernel.ValueText;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Alias;
import dev.segue.spi.expression.Expression.Call;
import dev.segue.spi.expression.Expression.Cast;
import dev.segue.spi.expression.Expression.ColumnReference;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.expression.Expression.Member;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.expression.Operators;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Vectors;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Names for columns that have no alias, such as {@code (amount * 2)}. They are Spark's for the
 * usual forms.
 */
public final class ColumnNames {
  private static final Set<String> IN_CAPITALS = Set.of("floor", "ceil", "sqrt", "exp", "log10");

  /** Functions whose name shows an optional argument's default, by name and number of arguments. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "round/1",
          "0",
          "bround/1",
          "0",
          "sort_array/1",
          "true",
          "substring/2",
          "2147483647",
          "replace/2",
          "",
          "split/2",
          "-1",
          "regexp_extract/2",
          "1",
          "regexp_replace/3",
          "1",
          "unix_timestamp/1",
          "yyyy-MM-dd HH:mm:ss");

  private ColumnNames() {}

  public static String of(Expression expression) {
    if (expression instanceof Alias alias) {
      return alias.names().get(0);
    } else if (expression instanceof Member member) {
      return member.name();
    }
    Expression inner = expression;
    while (inner instanceof Cast cast) {
      inner = cast.value();
    }
    return text(inner instanceof ColumnReference ? inner : expression);
  }

  private static String text(Expression expression) {
    if (expression instanceof ColumnReference column) {
      return column.name();
    } else if (expression instanceof Member member) {
      return text(member.base()) + "." + member.name();
    } else if (expression instanceof Literal literal) {
      return literal(literal);
    } else if (expression instanceof Cast cast) {
      return (cast.lenient() ? "TRY_CAST(" : "CAST(")
          + text(cast.value())
          + " AS "
          + upper(cast.type().toString())
          + ")";
    } else if (expression instanceof Alias alias) {
      return text(alias.value()) + " AS " + alias.names().get(0);
    } else if (expression instanceof Call call && Operators.ofChain(call).isEmpty()) {
      return call(call);
    }
    return ExpressionPrinter.print(expression);
  }

  private static String literal(Literal literal) {
    if (literal.value() == null || literal.type() == Primitive.BINARY) {
      return upper(ExpressionPrinter.print(literal));
    }
    String text = ValueText.of(Vectors.constant(literal.type(), literal.value(), 1), 0);
    return Coercion.isTime(literal.type())
        ? upper(literal.type().toString()) + " '" + text + "'"
        : text;
  }

  private static String call(Call call) {
    List<String> parts = call.arguments().stream().map(ColumnNames::text).toList();
    String name = call.name();
    if (parts.isEmpty()) {
      return name + "()";
    }
    String first = parts.get(0);
    List<String> rest = parts.subList(1, parts.size());
    return switch (name) {
      case "+",
          "-",
          "*",
          "/",
          "%",
          "div",
          "=",
          "<",
          "<=",
          ">",
          ">=",
          "<=>",
          "&",
          "|",
          "^",
          "<<",
          ">>",
          ">>>" ->
          rest.isEmpty() ? "(" + name + " " + first + ")" : infix(parts, "(", " " + name + " ");
      case "and", "or" -> infix(parts, "(", " " + upper(name) + " ");
      case "||" -> infix(parts, "concat(", ", ");
      case "!=" -> "(NOT " + infix(parts, "(", " = ") + ")";
      case "~" -> "~" + first;
      case "not" -> "(NOT " + first + ")";
      case "isnull" -> "(" + first + " IS NULL)";
      case "isnotnull" -> "(" + first + " IS NOT NULL)";
      case "in" -> "(" + first + " IN (" + String.join(", ", rest) + "))";
      case "like" -> first + " LIKE " + rest.get(0);
      case "from_json" -> "from_json(" + first + ")";

      case "rlike" -> "RLIKE(" + String.join(", ", parts) + ")";
      case "if" -> "(IF(" + String.join(", ", parts) + "))";
      case Operators.SUBSCRIPT -> first + "[" + rest.get(0) + "]";
      case "case" -> caseWhen(parts, "", "");
      case Operators.CASE_OF -> caseWhen(rest, "(" + first + " = ", ")");
      default -> function(call, parts);
    };
  }

  private static String function(Call call, List<String> parts) {
    String arguments =
        call.name().equals("count") && parts.equals(List.of("*")) ? "1" : String.join(", ", parts);
    String omitted = DEFAULTS.get(call.name() + "/" + parts.size());
    String name =
        parts.size() == 1 && IN_CAPITALS.contains(call.name()) ? upper(call.name()) : call.name();
    Expression filter = call.filter();
    return name
        + (call.distinct() ? "(DISTINCT " : "(")
        + arguments
        + (omitted == null ? ")" : ", " + omitted + ")")
        + (filter == null ? "" : " FILTER (WHERE " + text(filter) + ")");
  }

  private static String infix(List<String> parts, String opening, String operator) {
    StringBuilder text = new StringBuilder(opening.repeat(parts.size() - 1)).append(parts.get(0));
    for (String part : parts.subList(1, parts.size())) {
      text.append(operator).append(part).append(')');
    }
    return text.toString();
  }

  private static String caseWhen(List<String> parts, String beforeTest, String afterTest) {
    StringBuilder text = new StringBuilder("CASE");
    for (int i = 0; i + 1 < parts.size(); i += 2) {
      text.append(" WHEN ")
          .append(beforeTest)
          .append(parts.get(i))
          .append(afterTest)
          .append(" THEN ")
          .append(parts.get(i + 1));
    }
    return text + (parts.size() % 2 == 0 ? "" : " ELSE " + parts.get(parts.size() - 1)) + " END";
  }

  private static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }
}
