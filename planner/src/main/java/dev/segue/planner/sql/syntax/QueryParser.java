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
    Query query = first;
    for (int levels = 0; tokens.peek().is("union") || tokens.peek().is("followed"); levels++) {
      if (levels == Limits.NESTING_LEVELS) {
        throw tokens.tooDeep();
      }
      query = combination(query);
    }
    if (Stream.of("except", "minus", "intersect").anyMatch(tokens.peek()::is)) {
      throw tokens.error(
          tokens.peek(),
          "a stream cannot run `"
              + tokens.peek().lowerCase()
              + "`, since the other query never ends. Use a `semi` or `anti` join with a bound on time.");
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
    // Only whether a row is there matters, so repeats do no harm.
    Query rows =
        query instanceof Query.Select select && select.sorting().limit() == null
            ? select.with(false, select.qualify(), select.sorting())
            : query;
    subqueries.add(
        rows instanceof Query.Select select && select.isSimple()
            ? select
            : Query.Select.all(rows, List.of(), false));
    Expression reference = StandIns.subquery(subqueries.size() - 1, exists);
    note(reference, start);
    return reference;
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
      parts.add(term());
    }
    if (parts.size() > 1) {
      return new Query.Combination(inTurn, parts, first.at());
    }
    tokens.expect("union");
    tokens.accept("distinct");
    return Query.Select.all(
        new Query.Combination(false, List.of(first, term()), first.at()), List.of(), true);
  }

  private Query term() {
    return tokens.peek().is("(") ? enclosed(this::query) : select();
  }

  private Query.Select select() {
    int at = position();
    tokens.expect("select");
    List<Query.Select> outer = subqueries;
    List<Query.Select> own = new ArrayList<>();
    subqueries = own;
    boolean distinct = !tokens.accept("all") && tokens.accept("distinct");
    List<Query.Item> items = list(this::item);
    tokens.expect("from");
    From from = relations.from();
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
    if (!tokens.accept("group", "by")) {
      return new Query.Grouping(false, List.of(), clause("having"));
    }
    boolean byAll = tokens.accept("all");
    refuseGroupingSets();
    List<Located> keys = byAll ? List.of() : list(this::expression);
    refuseGroupingSets();
    return new Query.Grouping(byAll, keys, clause("having"));
  }

  private void refuseGroupingSets() {
    Token word = tokens.peek();
    Token next = tokens.peek(1);
    if (((word.is("rollup") || word.is("cube")) && next.is("("))
        || (word.is("grouping") && next.is("sets"))
        || (word.is("with") && (next.is("rollup") || next.is("cube")))) {
      throw tokens.error(
          word,
          "grouping sets are not supported. Write a query for each set, and combine them with `union all`.");
    }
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

  private @Nullable Located clause(String keyword) {
    return tokens.accept(keyword) ? expression() : null;
  }

  private int position() {
    return tokens.peek().start();
  }
}
