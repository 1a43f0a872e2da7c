package dev.segue.planner.sql.syntax;

import dev.segue.spi.error.Limits;
import dev.segue.spi.error.Names;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.Token;
import dev.segue.spi.expression.Tokens;
import dev.segue.spi.expression.WindowDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a query in Spark's dialect. {@link FromParser} reads its {@code from} clauses. */
public final class QueryParser implements ExpressionParser.Extension {
  private final Statement statement;
  private final Tokens tokens;
  private final ExpressionParser expressions;
  private final FromParser relations;

  /** The subqueries of the {@code select} that is being read. */
  private List<Query.Select> subqueries = new ArrayList<>();

  private QueryParser(Statement statement) {
    this.statement = statement;
    tokens = new Tokens(statement.source());
    expressions = new ExpressionParser(tokens, this);
    relations = new FromParser(tokens, this);
  }

  public static Query parse(Statement statement) {
    if (statement.source().text().length() > Limits.QUERY_CHARACTERS) {
      throw statement.error(
          0, "it is longer than the limit of " + Limits.QUERY_CHARACTERS + " characters");
    }
    QueryParser parser = new QueryParser(statement);
    Query query = parser.query();
    parser.tokens.accept(";");
    Unsupported.refuseClause(parser.tokens);
    parser.tokens.expectEnd();
    return query;
  }

  Query query() {
    tokens.descend();
    Query query = tokens.accept("with") ? with() : continued(term());
    tokens.ascend();
    return query;
  }

  /**
   * A query from after its first term. {@code followed by} binds as {@code union} does, from the
   * left.
   */
  Query continued(Query first) {
    Query query = intersections(first);
    for (int levels = 0;
        Stream.of("union", "followed", "except", "minus").anyMatch(tokens.peek()::is);
        levels++) {
      if (levels == Limits.NESTING_LEVELS) {
        throw tokens.tooDeep();
      }
      query =
          tokens.peek().is("union") || tokens.peek().is("followed")
              ? combination(query)
              : compared(query, From.Kind.ANTI, this::operand);
    }
    Query.Sorting sorting = sorting();
    if (sorting.equals(Query.Sorting.NONE)) {
      return query;
    }
    // The order and the limit apply to the rows that a generator gives.
    Query.Select select =
        query instanceof Query.Select plain
                && plain.sorting().equals(Query.Sorting.NONE)
                && !plain.hasGenerator()
            ? plain
            : Query.Select.all(query, List.of(), false);
    return select.with(select.distinct(), select.qualify(), sorting);
  }

  Located expression() {
    int at = position();
    if (tokens.peek().is("from") || tokens.peek().is("select")) {
      throw tokens.expected("a column, a value or a function");
    }
    return new Located(expressions.expression(), at);
  }

  <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (tokens.accept(","));
    return List.copyOf(items);
  }

  /** Names in parentheses, if a parenthesis comes next. */
  List<String> columnNames() {
    return tokens.peek().is("(")
        ? enclosed(() -> list(() -> tokens.name("a column's name")))
        : List.of();
  }

  <T> T enclosed(Supplier<T> content) {
    tokens.expect("(");
    T inside = content.get();
    Unsupported.refuseClause(tokens);
    tokens.expect(")");
    return inside;
  }

  @Override
  public @Nullable Expression subquery() {
    int open = tokens.peek().is("exists") ? 1 : 0;
    if (!tokens.peek(open).is("(") || !Keywords.startsQuery(tokens.peek(open + 1))) {
      return null;
    }
    Token start = tokens.peek();
    boolean exists = tokens.accept("exists");
    Query query = enclosed(this::query);
    Query rows =
        exists && query instanceof Query.Select select && keepsARow(select.sorting())
            ? select.with(select.distinct(), select.qualify(), Query.Sorting.NONE)
            : query;
    String cause =
        rows instanceof Query.Select select ? select.beyondPlain() : "`with`, `union` or the like";
    if (cause == null) {
      subqueries.add((Query.Select) rows);
    } else {
      statement.isolate(start.start(), tokens.peek().start(), cause);
      subqueries.add(Query.Select.all(rows, List.of(), false));
    }
    Expression reference = StandIns.subquery(subqueries.size() - 1, exists);
    note(reference, start);
    return reference;
  }

  private static boolean keepsARow(Query.Sorting sorting) {
    return sorting.limit() == null
        || (sorting.limit().value() instanceof Expression.Literal literal
            && literal.value() instanceof Integer count
            && count > 0);
  }

  @Override
  public WindowDefinition window() {
    if (!tokens.peek().is("(")) {
      return namedWindow();
    }
    if (tokens.peek(1).isName() && tokens.peek(2).is(")")) {
      return enclosed(this::namedWindow);
    }
    tokens.expect("(");
    return expressions.window();
  }

  private WindowDefinition namedWindow() {
    Token name = tokens.peek();
    Expression reference = StandIns.window(tokens.name("a window"));
    note(reference, name);
    return new WindowDefinition(List.of(reference), List.of(), null);
  }

  @Override
  public void note(Expression parsed, Token start) {
    statement.note(parsed, start.start());
  }

  private Query with() {
    if (tokens.peek().is("recursive") && tokens.peek(1).isName() && !tokens.peek(1).is("as")) {
      throw tokens.error(
          tokens.peek(),
          "a stream cannot run `with recursive`. To repeat steps over each batch, use the `loop` step.");
    }
    int at = position();
    String name = tokens.name("a name");
    List<String> columns = columnNames();
    tokens.accept("as");
    Query definition = enclosed(this::query);
    tokens.descend();
    Query body = tokens.accept(",") ? with() : continued(term());
    tokens.ascend();
    return new Query.With(
        name,
        columns.isEmpty() ? definition : Query.Select.all(definition, columns, false),
        body,
        at);
  }

  private Query combination(Query first) {
    List<Query> parts = new ArrayList<>(List.of(first));
    boolean inTurn = tokens.peek().is("followed");
    String[] operator = inTurn ? new String[] {"followed", "by"} : new String[] {"union", "all"};
    while (tokens.accept(operator)) {
      parts.add(operand());
    }
    if (parts.size() > 1) {
      return new Query.Combination(inTurn, parts, first.at());
    }
    tokens.expect("union");
    tokens.accept("distinct");
    return Query.Select.all(
        new Query.Combination(false, List.of(first, operand()), first.at()), List.of(), true);
  }

  /** {@code intersect} binds more tightly than the other operators. */
  private Query operand() {
    return intersections(term());
  }

  private Query intersections(Query first) {
    Query query = first;
    for (int levels = 0; tokens.peek().is("intersect"); levels++) {
      if (levels == Limits.NESTING_LEVELS) {
        throw tokens.tooDeep();
      }
      query = compared(query, From.Kind.SEMI, this::term);
    }
    return query;
  }

  /** {@code intersect} or {@code except}, as the distinct rows of a join on all columns. */
  private Query compared(Query first, From.Kind kind, Supplier<Query> second) {
    Token operator = tokens.next();
    if (tokens.peek().is("all")) {
      throw tokens.error(
          operator,
          "`"
              + operator.lowerCase()
              + " all` is not supported. Leave `all` out, or use a `semi` or `anti` join.");
    }
    tokens.accept("distinct");
    Located sameRow = new Located(StandIns.sameRow(operator.lowerCase()), operator.start());
    From join =
        new From.Join(
            FromParser.bare(first, first.at()),
            FromParser.bare(second.get(), operator.start()),
            kind,
            false,
            sameRow,
            List.of(),
            operator.start());
    return Query.Select.of(new Expression.Star(null), join, true, first.at());
  }

  private Query term() {
    if (tokens.peek().is("(")) {
      return enclosed(this::query);
    }
    return relations.startsValues() ? relations.values() : select();
  }

  private Query.Select select() {
    int at = position();
    tokens.expect("select");
    List<Query.Select> outer = subqueries;
    List<Query.Select> own = new ArrayList<>();
    subqueries = own;
    boolean distinct = !tokens.accept("all") && tokens.accept("distinct");
    List<Query.Item> items = list(this::item);
    From from = from(items);
    List<Query.LateralView> views = relations.lateralViews();
    Located where = clause("where");
    Query.Grouping grouping = grouping();
    Map<String, WindowDefinition> windows = windows();
    Located qualify = clause("qualify");
    subqueries = outer;
    return new Query.Select(
        distinct,
        items,
        from,
        views,
        where,
        grouping,
        windows,
        qualify,
        Query.Sorting.NONE,
        own,
        at);
  }

  /** Only a part of a query may leave {@code from} out, so that a misspelt one is named. */
  private From from(List<Query.Item> items) {
    if (Stream.of(")", "union", "except", "minus", "intersect").anyMatch(tokens.peek()::is)
        && items.stream().noneMatch(item -> item.value() instanceof Expression.Star)) {
      return FromParser.oneRow(position());
    }
    tokens.expect("from");
    return relations.from();
  }

  private Query.Item item() {
    Located item = expression();
    if (item.value() instanceof Expression.Star) {
      return new Query.Item(
          item.value(),
          List.of(),
          tokens.accept("except") ? enclosed(() -> list(this::expression)) : List.of(),
          item.at());
    }
    List<String> names = List.of();
    if (tokens.accept("as") || Keywords.isAlias(tokens, 0)) {
      names = tokens.peek().is("(") ? columnNames() : List.of(tokens.name("a name"));
    }
    return new Query.Item(item.value(), names, List.of(), item.at());
  }

  private Query.Grouping grouping() {
    return tokens.accept("group", "by")
        ? new GroupingParser(tokens, this).grouping()
        : new Query.Grouping(false, List.of(), List.of(), clause("having"));
  }

  private Map<String, WindowDefinition> windows() {
    Map<String, WindowDefinition> windows = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (boolean more = tokens.accept("window"); more; more = tokens.accept(",")) {
      Token name = tokens.peek();
      tokens.name("a window's name");
      tokens.expect("as");
      if (windows.put(name.text(), tokens.accept("(") ? expressions.window() : earlier(windows))
          != null) {
        throw tokens.error(name, "two windows are named `" + name.text() + "`");
      }
    }
    return windows;
  }

  private WindowDefinition earlier(Map<String, WindowDefinition> windows) {
    Token name = tokens.peek();
    WindowDefinition window = windows.get(tokens.name("`(` or an earlier window's name"));
    if (window == null) {
      throw tokens.error(name, Names.unknown("window", name.text(), windows.keySet()).detail());
    }
    return window;
  }

  private Query.Sorting sorting() {
    List<Located> order = tokens.accept("order", "by") ? list(this::sortKey) : List.of();
    return new Query.Sorting(order, tokens.accept("limit", "all") ? null : clause("limit"));
  }

  private Located sortKey() {
    Located key = expression();
    return key.with(expressions.ordered(key.value()));
  }

  @Nullable Located clause(String keyword) {
    return tokens.accept(keyword) ? expression() : null;
  }

  private int position() {
    return tokens.peek().start();
  }
}
