package dev.segue.spi.expression;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.error.Limits;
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
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads Spark SQL expressions. {@link Operators} describes the calls that operators become. */
public final class ExpressionParser {
  private static final Map<String, String> SPELLINGS =
      Map.of("==", "=", "<>", "!=", "regexp", "rlike");
  private static final Set<String> PREDICATES = Set.of("in", "between", "like", "ilike", "rlike");
  private static final Map<String, String> TRIMS =
      Map.of("both", "trim", "leading", "ltrim", "trailing", "rtrim");
  private static final List<Set<String>> BY_PRECEDENCE =
      List.of(
          Operators.COMPARISONS,
          Set.of("|"),
          Set.of("^"),
          Set.of("&"),
          Operators.SHIFTS,
          Operators.ADDITIVE,
          Operators.MULTIPLICATIVE);

  /** The words that may stand in place of a comma, by function. */
  private static final Map<String, Set<String>> SEPARATORS =
      Map.of(
          "substring",
          Set.of("from", "for"),
          "substr",
          Set.of("from", "for"),
          "overlay",
          Set.of("placing", "from", "for"),
          "trim",
          Set.of("from"));

  /** The functions that take a unit first, if they have three arguments. */
  private static final Set<String> TAKE_UNITS =
      Set.of(
          "timestampadd",
          "dateadd",
          "date_add",
          "timestampdiff",
          "datediff",
          "date_diff",
          "timediff");

  /**
   * The offset and the default of {@code lag}, which come before the flag for {@code ignore nulls}.
   */
  private static final List<Expression> LAG_DEFAULTS =
      List.of(new Literal(Primitive.INT, 1), new Literal(Primitive.VOID, null));

  private final Tokens tokens;
  private final LiteralParser literals;

  /** The parameters of the lambdas around the current position. */
  private final List<String> parameters = new ArrayList<>();

  private final WindowParser windows;

  private final @Nullable Extension extension;

  /** What a whole query adds to the expressions in it. */
  public interface Extension {
    /**
     * Reads a subquery in parentheses, with any {@code exists} before it; null if none comes next.
     */
    @Nullable Expression subquery();

    /** Reads what follows {@code over}, which may be a window's name. */
    WindowDefinition window();

    /** Hears where a column or a call starts. */
    void note(Expression parsed, Token start);
  }

  /** A parser for the expressions among some tokens. */
  public ExpressionParser(Tokens tokens, @Nullable Extension extension) {
    this.tokens = tokens;
    this.extension = extension;
    literals = new LiteralParser(tokens);
    windows = new WindowParser(tokens, this::inner);
  }

  /** Reads an expression, which may end with an alias or with a sort order. */
  public static Expression parse(String text) {
    ExpressionParser parser = new ExpressionParser(new Tokens("expression", text), null);
    Expression parsed = parser.suffixed(parser.junction("or"));
    parser.tokens.expectEnd();
    return parsed;
  }

  /** Reads one expression, and leaves what follows it. */
  public Expression expression() {
    return inner();
  }

  /** A value with the sort order that comes next; the value itself if none does. */
  public Expression ordered(Expression value) {
    return windows.ordered(value);
  }

  /** Reads a window, from after its opening parenthesis. */
  public WindowDefinition window() {
    return windows.window();
  }

  private @Nullable Expression subquery() {
    return extension == null ? null : extension.subquery();
  }

  private Expression suffixed(Expression value) {
    Expression ordered = windows.ordered(value);
    if (ordered instanceof Ordering) {
      return ordered;
    } else if (tokens.accept("as", "(")) {
      List<String> names = new ArrayList<>();
      do {
        names.add(tokens.name("a name"));
      } while (tokens.accept(","));
      tokens.expect(")");
      return new Alias(value, List.copyOf(names));
    }
    return aliased(value);
  }

  /** A value with the alias that comes next; the value itself if none does. */
  private Expression aliased(Expression value) {
    boolean bare = isColumn(tokens.peek()) && !PREDICATES.contains(operator(0));
    return bare || tokens.accept("as") ? new Alias(value, List.of(tokens.name("a name"))) : value;
  }

  /** An expression one level further in. */
  private Expression inner() {
    tokens.descend();
    Expression inner = junction("or");
    tokens.ascend();
    return inner;
  }

  private Expression junction(String keyword) {
    List<Expression> operands = new ArrayList<>();
    do {
      operands.add(keyword.equals("or") ? junction("and") : negation());
    } while (tokens.accept(keyword));
    return operands.size() == 1 ? operands.get(0) : call(keyword, operands);
  }

  private Expression negation() {
    if (!tokens.accept("not") && !tokens.accept("!")) {
      return predicate(binary(0));
    }
    tokens.descend();
    Expression operand = negation();
    tokens.ascend();
    return new Call("not", operand);
  }

  private Expression predicate(Expression value) {
    if (tokens.accept("is")) {
      return test(value);
    }
    boolean negated = PREDICATES.contains(operator(1)) && tokens.accept("not");
    String operator = operator(0);
    if (!PREDICATES.contains(operator)) {
      return value;
    }
    tokens.next();
    List<Expression> operands = new ArrayList<>(List.of(value));
    if ((operator.equals("like") || operator.equals("ilike"))
        && tokens.peek(1).is("(")
        && Set.of("any", "some", "all").contains(operator(0))) {
      return quantifiedLike(operator, negated, operands);
    }
    Expression subquery = operator.equals("in") ? subquery() : null;
    if (subquery != null) {
      operands.add(subquery);
    } else if (operator.equals("in")) {
      tokens.expect("(");
      operands.addAll(list());
    } else {
      operands.add(binary(0));
    }
    if (operator.equals("between")) {
      tokens.expect("and");
      operands.add(binary(0));
    } else if (operator.endsWith("like") && tokens.accept("escape")) {
      operands.add(unary());
    }
    return negated ? new Call("not", call(operator, operands)) : call(operator, operands);
  }

  private Expression quantifiedLike(String operator, boolean negated, List<Expression> operands) {
    // A text is unlike any pattern if it is not like all of them.
    boolean all = tokens.next().is("all") != negated;
    tokens.expect("(");
    operands.addAll(list());
    Call test = call(operator + (all ? "_all" : "_any"), operands);
    return negated ? new Call("not", test) : test;
  }

  private Expression test(Expression value) {
    boolean negated = tokens.accept("not");
    if (tokens.accept("null") || tokens.accept("unknown")) {
      return new Call(negated ? "isnotnull" : "isnull", value);
    } else if (tokens.accept("distinct", "from")) {
      Call same = new Call("<=>", value, binary(0));
      return negated ? same : new Call("not", same);
    } else if (tokens.peek().is("true") || tokens.peek().is("false")) {
      Call same = new Call("<=>", value, new Literal(Primitive.BOOLEAN, tokens.next().is("true")));
      return negated ? new Call("not", same) : same;
    }
    throw tokens.expected("`null`, `true`, `false` or `distinct from`");
  }

  private Expression binary(int precedence) {
    List<String> operators = new ArrayList<>();
    List<Expression> operands = new ArrayList<>();
    while (true) {
      operands.add(precedence + 1 < BY_PRECEDENCE.size() ? binary(precedence + 1) : unary());
      if (!BY_PRECEDENCE.get(precedence).contains(operator(0))) {
        return Operators.chain(operators, operands);
      }
      operators.add(operator(0));
      tokens.next();
    }
  }

  /** The usual spelling of a token, if it could be an operator. */
  private String operator(int ahead) {
    Token token = tokens.peek(ahead);
    String name = token.is(token.text()) ? token.lowerCase() : "";
    return SPELLINGS.getOrDefault(name, name);
  }

  private Expression unary() {
    Expression literal = literals.literal();
    if (literal != null) {
      return postfix(literal);
    } else if (!tokens.peek().is("-") && !tokens.peek().is("+") && !tokens.peek().is("~")) {
      return postfix(primary());
    }
    String sign = tokens.next().text();
    tokens.descend();
    Expression operand = unary();
    tokens.ascend();
    return new Call(sign, operand);
  }

  private Expression postfix(Expression base) {
    Expression longer;
    if (tokens.accept(".", "*")) {
      return new Star(base);
    } else if (tokens.accept(".")) {
      longer = new Member(base, tokens.name("a field's name"));
    } else if (tokens.accept("::")) {
      longer = new Cast(base, new TypeParser(tokens).type(), false);
    } else if (tokens.accept("[")) {
      longer = new Call(Operators.SUBSCRIPT, base, inner());
      tokens.expect("]");
    } else {
      return base;
    }
    if (height(longer) > Limits.NESTING_LEVELS) {
      throw tokens.tooDeep();
    }
    return postfix(longer);
  }

  /** How many suffixes have been applied in a row, looking through parentheses. */
  private static int height(Expression suffixed) {
    int height = 0;
    Expression node = suffixed;
    while (node instanceof Member
        || node instanceof Cast
        || (node instanceof Call call && call.name().equals(Operators.SUBSCRIPT))) {
      node = node.children().get(0);
      height++;
    }
    return height;
  }

  private Expression primary() {
    Token token = tokens.peek();
    Expression subquery = subquery();
    if (subquery != null) {
      return subquery;
    } else if (tokens.accept("(")) {
      List<Expression> items = list();
      return items.size() == 1 ? items.get(0) : call("struct", items);
    } else if (tokens.accept("*")) {
      return new Star(null);
    } else if (token.kind() == Token.Kind.VARIABLE) {
      return new Variable(tokens.next().text(), null, null);
    } else if (tokens.accept("case")) {
      return caseWhen();
    } else if (!isColumn(token)) {
      throw tokens.expected("a column, a value or a function");
    }
    tokens.next();
    Expression parsed =
        token.kind() == Token.Kind.WORD && tokens.accept("(")
            ? function(token.lowerCase())
            : reference(token.text());
    if (extension != null) {
      extension.note(parsed, token);
    }
    return parsed;
  }

  private Expression reference(String name) {
    return parameters.stream().anyMatch(name::equalsIgnoreCase)
        ? new Expression.Parameter(name)
        : new ColumnReference(name);
  }

  private static boolean isColumn(Token token) {
    return token.kind() == Token.Kind.QUOTED_NAME
        || (token.isName() && !Operators.RESERVED.contains(token.lowerCase()));
  }

  /** One or more expressions, and the parenthesis that closes them. */
  private List<Expression> list() {
    List<Expression> items = new ArrayList<>();
    do {
      items.add(inner());
    } while (tokens.accept(","));
    tokens.expect(")");
    return items;
  }

  private Expression caseWhen() {
    List<Expression> parts = new ArrayList<>();
    String name = tokens.peek().is("when") ? "case" : Operators.CASE_OF;
    if (name.equals(Operators.CASE_OF)) {
      parts.add(inner());
    }
    tokens.expect("when");
    do {
      parts.add(inner());
      tokens.expect("then");
      parts.add(inner());
    } while (tokens.accept("when"));
    if (tokens.accept("else")) {
      parts.add(inner());
    }
    tokens.expect("end");
    return call(name, parts);
  }

  private Expression function(String name) {
    if (name.equals("cast") || name.equals("try_cast")) {
      Expression value = inner();
      tokens.expect("as");
      DataType type = new TypeParser(tokens).type();
      tokens.expect(")");
      return new Cast(value, type, name.equals("try_cast"));
    }
    if (name.equals("trim")
        && (tokens.peek().is("from") || TRIMS.containsKey(operator(0)))
        && !tokens.peek(1).is(")")) {
      return sidedTrim();
    }
    boolean distinct = tokens.accept("distinct");
    List<Expression> arguments = tokens.peek().is(")") ? new ArrayList<>() : arguments(name);
    tokens.expect(")");
    if (tokens.accept("within", "group", "(")) {
      withinGroup(arguments);
    }
    Expression filter = null;
    if (tokens.accept("filter", "(")) {
      tokens.expect("where");
      filter = inner();
      tokens.expect(")");
    }
    nullTreatment(name, arguments);
    Call call = new Call(name, List.copyOf(arguments), distinct, filter);
    if (extension != null && tokens.accept("over")) {
      return new Expression.Over(call, extension.window());
    }
    return tokens.accept("over", "(") ? new Expression.Over(call, windows.window()) : call;
  }

  private void withinGroup(List<Expression> arguments) {
    tokens.expect("order");
    tokens.expect("by");
    do {
      Expression key = windows.ordered(inner());
      arguments.add(key instanceof Ordering ? key : new Ordering(key, false, true));
    } while (tokens.accept(","));
    tokens.expect(")");
  }

  private List<Expression> arguments(String function) {
    List<Expression> arguments = new ArrayList<>();
    Token first = tokens.peek();
    boolean startsWithWord = first.kind() == Token.Kind.WORD && tokens.peek(1).is(",");
    if (function.equals("extract") && tokens.peek(1).is("from")) {
      arguments.add(new Literal(Primitive.STRING, tokens.next().text()));
      tokens.next();
    } else if (function.equals("position")) {
      // Here `in` separates the arguments, so the first cannot be a predicate.
      tokens.descend();
      arguments.add(binary(0));
      tokens.ascend();
      if (!tokens.accept("in") && !tokens.accept(",")) {
        return arguments;
      }
    }
    Set<String> separators = SEPARATORS.getOrDefault(function, Set.of());
    do {
      Expression argument = startsLambda() ? lambda() : inner();
      arguments.add(
          function.equals("struct") || function.equals("arrays_zip")
              ? aliased(argument)
              : argument);
    } while (tokens.accept(",")
        || (separators.contains(operator(0)) && tokens.accept(operator(0))));
    if (startsWithWord && arguments.size() == 3 && TAKE_UNITS.contains(function)) {
      arguments.set(0, new Literal(Primitive.STRING, first.text()));
    }
    nullTreatment(function, arguments);
    return arguments;
  }

  private boolean startsLambda() {
    if (!tokens.peek().is("(")) {
      return tokens.peek(1).is("->");
    }
    int ahead = 1;
    while (tokens.peek(ahead).isName() && tokens.peek(ahead + 1).is(",")) {
      ahead += 2;
    }
    return tokens.peek(ahead + 1).is(")") && tokens.peek(ahead + 2).is("->");
  }

  private Expression lambda() {
    boolean enclosed = tokens.accept("(");
    List<String> names = new ArrayList<>();
    do {
      names.add(tokens.name("a parameter's name"));
    } while (enclosed && tokens.accept(","));
    if (enclosed) {
      tokens.expect(")");
    }
    tokens.expect("->");
    parameters.addAll(names);
    Expression body = inner();
    parameters.subList(parameters.size() - names.size(), parameters.size()).clear();
    return new Expression.Lambda(List.copyOf(names), body);
  }

  private void nullTreatment(String function, List<Expression> arguments) {
    if (tokens.accept("ignore", "nulls")) {
      if (function.equals("lag") && !arguments.isEmpty() && arguments.size() < 3) {
        arguments.addAll(LAG_DEFAULTS.subList(arguments.size() - 1, LAG_DEFAULTS.size()));
      }
      arguments.add(new Literal(Primitive.BOOLEAN, true));
    } else {
      tokens.accept("respect", "nulls");
    }
  }

  private Expression sidedTrim() {
    String name =
        tokens.peek().is("from") ? "trim" : requireNonNull(TRIMS.get(tokens.next().lowerCase()));
    List<Expression> arguments = new ArrayList<>();
    if (!tokens.peek().is("from")) {
      arguments.add(inner());
    }
    tokens.expect("from");
    arguments.add(inner());
    tokens.expect(")");
    return call(name, arguments);
  }

  private static Call call(String name, List<Expression> arguments) {
    return new Call(name, List.copyOf(arguments), false, null);
  }
}
