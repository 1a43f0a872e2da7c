package dev.segue.planner.sql.syntax;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.spi.error.Limits;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Token;
import dev.segue.spi.expression.Tokens;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads a {@code from} clause: relations, their watermarks and aliases, joins and lateral views.
 */
record FromParser(Tokens tokens, QueryParser queries) {
  From from() {
    From from = joins(relation());
    while (tokens.peek().is(",") && !tokens.peek(1).is("lateral")) {
      int at = tokens.next().start();
      from =
          limited(
              new From.Join(from, joins(relation()), From.Kind.INNER, false, null, List.of(), at));
    }
    return from;
  }

  List<Query.LateralView> lateralViews() {
    List<Query.LateralView> views = new ArrayList<>();
    while (true) {
      if (startsLateralJoin()) {
        views.add(lateralJoin());
      } else if (tokens.accept("lateral", "view") || tokens.accept(",", "lateral")) {
        views.add(lateralView(tokens.accept("outer")));
      } else {
        break;
      }
    }
    if (!views.isEmpty() && Keywords.startsJoin(tokens.peek())) {
      throw tokens.error(
          tokens.peek(),
          "a join cannot follow a lateral view. Put it before the view, or put the view in a subquery.");
    }
    return views;
  }

  /** Whether an inner or left join with {@code lateral explode(tags)} or the like comes next. */
  private boolean startsLateralJoin() {
    int join = Stream.of("cross", "inner", "left").anyMatch(tokens.peek()::is) ? 1 : 0;
    if (tokens.peek().is("left") && tokens.peek(1).is("outer")) {
      join++;
    }
    return tokens.peek(join).is("join")
        && tokens.peek(join + 1).is("lateral")
        && tokens.peek(join + 2).isName()
        && tokens.peek(join + 3).is("(");
  }

  private Query.LateralView lateralJoin() {
    boolean outer = kind() == From.Kind.LEFT;
    tokens.expect("join");
    tokens.expect("lateral");
    Query.LateralView view = lateralView(outer);
    Located on = queries.clause("on");
    if (on != null && !on.value().equals(new Expression.Literal(Primitive.BOOLEAN, true))) {
      throw tokens.error(
          on.at(),
          "a join with a generator takes only `on true`. Test its rows in `where`, or give it a `filter` of the array.");
    }
    return view;
  }

  private Query.LateralView lateralView(boolean outer) {
    Located generator = queries.expression();
    if (!(generator.value() instanceof Expression.Call call)) {
      throw tokens.error(
          generator.at(), "`lateral view` takes a generator, such as `explode(tags)`");
    }
    Expression keepingEmpty =
        new Expression.Call(call.name() + "_outer", call.arguments(), false, null);
    // A generator that always gives a row has no outer form.
    if (outer && FunctionCatalog.generatorOf(keepingEmpty).isPresent()) {
      generator = generator.with(keepingEmpty);
    }
    if (tokens.peek(2).is("(")) {
      tokens.accept("as");
    }
    String alias = Keywords.isAlias(tokens, 0) ? tokens.next().text() : "";
    boolean hasNames = tokens.accept("as") || Keywords.isAlias(tokens, 0);
    return new Query.LateralView(
        generator,
        alias,
        hasNames ? queries.list(() -> tokens.name("a column's name")) : queries.columnNames());
  }

  boolean startsValues() {
    return tokens.peek().is("values") && tokens.peek(1).is("(");
  }

  /**
   * {@code values (1, 'a'), (2, 'b')}, as a generator of those rows. Their columns are {@code col1}
   * and so on.
   */
  Query values() {
    int at = tokens.next().start();
    List<Expression> rows = new ArrayList<>();
    do {
      Token start = tokens.peek();
      List<Expression> fields = new ArrayList<>();
      for (Located value : queries.enclosed(() -> queries.list(queries::expression))) {
        fields.add(new Expression.Alias(value.value(), List.of("col" + (fields.size() + 1))));
      }
      if (!rows.isEmpty() && fields.size() != rows.get(0).children().size()) {
        throw tokens.error(
            start,
            "this row has "
                + fields.size()
                + " values, but the first has "
                + rows.get(0).children().size());
      }
      rows.add(new Expression.Call("struct", fields, false, null));
    } while (tokens.peek(1).is("(") && !Keywords.startsQuery(tokens.peek(2)) && tokens.accept(","));
    return Query.Select.of(
        new Expression.Call("inline", new Expression.Call("array", rows, false, null)),
        oneRow(at),
        false,
        at);
  }

  static From.Relation oneRow(int at) {
    return bare(new Query.OneRow(at), at);
  }

  private From joins(From first) {
    From from = first;
    while (!startsLateralJoin()) {
      Token start = tokens.peek();
      boolean asOf = start.is("asof") && tokens.accept("asof");
      boolean natural = tokens.accept("natural");
      From.Kind kind = kind();
      if (tokens.peek().start() == start.start() && !start.is("join")) {
        return from;
      }
      tokens.expect("join");
      From right = relation();
      Located on = !natural && tokens.accept("on") ? queries.expression() : null;
      List<Located> using =
          !natural && on == null && tokens.accept("using")
              ? queries.enclosed(() -> queries.list(this::column))
              : List.of();
      from =
          limited(
              new From.Join(from, right, kind, asOf, on, natural ? null : using, start.start()));
    }
    return from;
  }

  private From.Kind kind() {
    if (tokens.accept("left", "semi") || tokens.accept("semi")) {
      return From.Kind.SEMI;
    } else if (tokens.accept("left", "anti") || tokens.accept("anti")) {
      return From.Kind.ANTI;
    }
    for (From.Kind outer : List.of(From.Kind.LEFT, From.Kind.RIGHT, From.Kind.FULL)) {
      if (tokens.accept(outer.name())) {
        tokens.accept("outer");
        return outer;
      }
    }
    if (!tokens.accept("inner")) {
      tokens.accept("cross");
    }
    return From.Kind.INNER;
  }

  /** Each join nests the ones before it. */
  private From limited(From.Join join) {
    if (join.relations().size() > Limits.NESTING_LEVELS) {
      throw tokens.tooDeep();
    }
    return join;
  }

  private Located column() {
    int at = tokens.peek().start();
    return new Located(new Expression.ColumnReference(tokens.name("a column's name")), at);
  }

  private From relation() {
    int at = tokens.peek().start();
    if (!tokens.peek().is("(")) {
      return described(startsValues() ? values() : sequence(), at);
    }
    tokens.descend();
    From inside = queries.enclosed(this::enclosed);
    tokens.ascend();
    return inside instanceof From.Relation relation && isBare(relation)
        ? described(relation.source(), at)
        : inside;
  }

  /** Parentheses hold a query or joins, and either may start with more of them. */
  private From enclosed() {
    int at = tokens.peek().start();
    if (Keywords.startsQuery(tokens.peek())) {
      return bare(queries.query(), at);
    }
    From from = joins(relation());
    return from instanceof From.Relation relation && isBare(relation)
        ? bare(queries.continued(relation.source()), at)
        : from;
  }

  /** A name, or several with {@code followed by} between them. */
  private Query sequence() {
    List<Query> names = new ArrayList<>();
    do {
      Unsupported.refuseRelation(tokens);
      if (!Keywords.isAlias(tokens, 0)) {
        throw tokens.expected("a stream, a table or a subquery");
      }
      Token name = tokens.next();
      names.add(new Query.Name(name.text(), name.start()));
    } while (tokens.peek(2).isName()
        && !Keywords.startsQuery(tokens.peek(2))
        && tokens.accept("followed", "by"));
    return names.size() == 1 ? names.get(0) : new Query.Combination(true, names, names.get(0).at());
  }

  private From.Relation described(Query source, int at) {
    From.Watermark watermark =
        !Keywords.isAlias(tokens, 0) && tokens.accept("watermark") ? watermark() : null;
    if (!tokens.accept("as") && !Keywords.isAlias(tokens, 0)) {
      return new From.Relation(source, watermark, null, List.of(), at);
    }
    From.Relation relation =
        new From.Relation(source, watermark, tokens.name("an alias"), queries.columnNames(), at);
    if (tokens.peek().is("watermark")) {
      throw tokens.error(
          tokens.peek(),
          "`watermark` stands before the alias, as in `orders watermark ts delay of interval 1 minute o`");
    }
    return relation;
  }

  private From.Watermark watermark() {
    Located time = queries.expression();
    String name = tokens.accept("as") ? tokens.name("a column's name") : null;
    tokens.expect("delay");
    tokens.expect("of");
    return new From.Watermark(time, name, queries.expression().value());
  }

  static From.Relation bare(Query source, int at) {
    return new From.Relation(source, null, null, List.of(), at);
  }

  private static boolean isBare(From.Relation relation) {
    return relation.watermark() == null && relation.alias() == null;
  }
}
