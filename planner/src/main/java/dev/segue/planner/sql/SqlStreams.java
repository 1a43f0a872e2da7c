package dev.segue.planner.sql;

import static java.util.Objects.requireNonNull;

import dev.segue.job.StreamPlan;
import dev.segue.planner.sql.syntax.From;
import dev.segue.planner.sql.syntax.Query;
import dev.segue.planner.sql.syntax.QueryParser;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.Names;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.SourceText;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a job's queries into streams, without reading anything. What needs columns waits in a
 * {@link SelectBlock}, which is a step of the stream.
 */
public final class SqlStreams {
  /** The table that a {@code select} with no {@code from} reads. */
  private static final Node ONE_ROW =
      Node.Entries.EMPTY.with(
          "batchRows",
          Node.Entries.EMPTY
              .with("schema", Node.scalar("_row boolean"))
              .with(
                  "rows",
                  new Node.Attached(
                      List.of(new Batch(List.of(Vectors.constant(Primitive.BOOLEAN, true, 1)), 1)),
                      Location.NOWHERE)));

  private final Map<String, StreamPlan> streams;
  private final Map<String, Node> tables;

  /** A sequence is read once, however often the queries spell it. */
  private final Map<List<StreamPlan.Input>, Rows> sequences = new HashMap<>();

  /** A stream, or a static table in the same form. */
  private record Rows(StreamPlan plan, boolean isStatic) {
    Rows then(Component step) {
      return new Rows(plan.then(List.of(step)), isStatic);
    }
  }

  /** A name that {@code with} defines, and the names around it. */
  private static final class Definition {
    private final Query.With with;
    private final @Nullable Definition outer;
    private @Nullable Rows rows;

    Definition(Query.With with, @Nullable Definition outer) {
      this.with = with;
      this.outer = outer;
    }
  }

  /** Takes a job's named streams and tables. It adds to them whatever a query may use twice. */
  public SqlStreams(Map<String, StreamPlan> streams, Map<String, Node> tables) {
    this.streams = streams;
    this.tables = tables;
  }

  /** A stream with its query, if it is one, replaced by streams and steps. */
  public StreamPlan expand(StreamPlan stream) {
    if (!(stream.input() instanceof StreamPlan.Sql sql)) {
      return stream;
    }
    Statement statement = new Statement(SourceText.ofQuery(sql.text(), sql.firstLine()));
    Query query = QueryParser.parse(statement);
    Expansion expansion = new Expansion(statement, sql.views());
    StreamPlan plan = expansion.streamOf(query, null, SelectBlock.Role.RESULT);
    return new StreamPlan(
            plan.input(), stream.name(), plan.steps(), stream.exports(), stream.location())
        .then(stream.steps());
  }

  /** The work on one query. */
  private final class Expansion {
    private final Statement statement;
    private final Map<String, Node> views;
    private final Map<String, Rows> usedViews = new HashMap<>();
    private int relations;

    Expansion(Statement statement, Map<String, Node> views) {
      this.statement = statement;
      this.views = views;
    }

    StreamPlan streamOf(Query query, @Nullable Definition names, SelectBlock.Role role) {
      return requireStream(rowsOf(query, names, role), query);
    }

    private StreamPlan requireStream(Rows rows, Query query) {
      if (rows.isStatic()) {
        throw statement.error(
            query.at(),
            "this reads only static tables, but must be a stream. Join the tables to a stream, or define them under `streams`.");
      }
      return rows.plan();
    }

    private Rows rowsOf(Query query, @Nullable Definition names, SelectBlock.Role role) {
      if (query instanceof Query.Name name) {
        return named(name, names);
      } else if (query instanceof Query.OneRow) {
        return reference(register("values", ONE_ROW, tables), true, query.at());
      } else if (query instanceof Query.With with) {
        return rowsOf(with.body(), new Definition(with, names), role);
      } else if (query instanceof Query.Combination combination) {
        return combined(combination, names, role);
      }
      return selected((Query.Select) query, names, role);
    }

    private Rows combined(
        Query.Combination combination, @Nullable Definition names, SelectBlock.Role role) {
      List<Rows> members = new ArrayList<>();
      for (Query part : combination.parts()) {
        boolean givesNames = role != SelectBlock.Role.BY_POSITION && members.isEmpty();
        members.add(
            rowsOf(
                part,
                names,
                combination.inTurn() || givesNames
                    ? SelectBlock.Role.RESULT
                    : SelectBlock.Role.BY_POSITION));
      }
      if (!combination.inTurn() && members.stream().allMatch(Rows::isStatic)) {
        TableUnion union =
            new TableUnion(members.stream().map(member -> tableOf(member.plan())).toList());
        Node table =
            statement
                .properties(combination.at())
                .with("table", statement.attach(union, combination.at()));
        return reference(register("union", table, tables), true, combination.at());
      }
      List<StreamPlan> parts = new ArrayList<>();
      members.forEach(
          member -> parts.add(requireStream(member, combination.parts().get(parts.size()))));
      Rows rows =
          new Rows(
              plan(
                  combination.inTurn()
                      ? new StreamPlan.FollowedBy(parts, false)
                      : new StreamPlan.Union(parts, false, true),
                  combination.at()),
              false);
      return combination.parts().stream().allMatch(Query.Name.class::isInstance)
              && combination.inTurn()
          ? sequences.computeIfAbsent(
              parts.stream().map(StreamPlan::input).toList(),
              unused -> shared("sequence", rows, combination.at()))
          : rows;
    }

    /**
     * The first stream of the {@code from} clause carries the block, which has the other relations.
     */
    private Rows selected(Query.Select select, @Nullable Definition names, SelectBlock.Role role) {
      Map<Integer, Rows> inputs = new LinkedHashMap<>();
      for (From.Relation relation : select.from().relations()) {
        inputs.put(relation.at(), read(relation, select, names));
      }
      int first =
          inputs.keySet().stream()
              .filter(at -> !requireNonNull(inputs.get(at)).isStatic())
              .findFirst()
              .orElse(inputs.keySet().iterator().next());
      Rows main = requireNonNull(inputs.remove(first));
      if (select.changesNothing()
          && main.plan().steps().stream().noneMatch(step -> SelectBlock.in(step).isPresent())
          && definitionOf(((From.Relation) select.from()).source(), names) == null) {
        return main;
      }
      for (Query.Select subquery : select.subqueries()) {
        for (From.Relation relation : subquery.from().relations()) {
          inputs.put(relation.at(), read(relation, subquery, names));
        }
      }
      Map<Integer, Node> others = new LinkedHashMap<>();
      inputs.forEach(
          (at, rows) ->
              others.put(
                  at, rows.isStatic() ? tableOf(rows.plan()) : statement.attach(rows.plan(), at)));
      return main.then(new SelectBlock(statement, select, role, others).asStep());
    }

    private Rows read(From.Relation relation, Query.Select reader, @Nullable Definition names) {
      if (++relations > Limits.QUERY_RELATIONS) {
        throw statement.error(
            relation.at(), "it reads more relations than the limit of " + Limits.QUERY_RELATIONS);
      }
      Definition definition = definitionOf(relation.source(), names);
      Optional<Query> ranked =
          RankLimit.pushedInto(
              definition == null ? relation.source() : definition.with.definition(),
              relation,
              reader);
      Rows rows =
          rowsOf(
              ranked.orElse(relation.source()),
              ranked.isPresent() && definition != null ? definition.outer : names,
              SelectBlock.Role.SUBQUERY);
      return relation.watermark() == null ? rows : watermarked(rows, relation.watermark());
    }

    private Rows watermarked(Rows rows, From.Watermark watermark) {
      int at = watermark.time().at();
      Expression time = watermark.time().value();
      String column =
          watermark.name() != null
              ? watermark.name()
              : time instanceof Expression.ColumnReference plain ? plain.name() : null;
      if (column == null) {
        throw statement.error(
            at,
            "a computed event time needs a name, as in `watermark to_timestamp(t) as ts delay of ...`");
      }
      Rows timed =
          watermark.name() == null
              ? rows
              : rows.then(
                  new Component(
                      "withColumn",
                      statement.properties(at).with(column, statement.attach(time, at))));
      return timed.then(
          new Component(
              "watermark",
              statement
                  .properties(at)
                  .with("column", statement.name(column, at))
                  .with("delay", statement.attach(watermark.delay(), at))));
    }

    private Rows named(Query.Name name, @Nullable Definition names) {
      Definition definition = definitionOf(name, names);
      if (definition != null) {
        if (definition.rows == null) {
          definition.rows =
              shared(
                  name.name(),
                  rowsOf(definition.with.definition(), definition.outer, SelectBlock.Role.SUBQUERY),
                  name.at());
        }
        return definition.rows;
      }
      List<String> known =
          Stream.of(views, streams, tables)
              .flatMap(named -> named.keySet().stream())
              .filter(key -> !key.startsWith("#"))
              .toList();
      String key =
          known.contains(name.name())
              ? name.name()
              : known.stream()
                  .filter(name.name()::equalsIgnoreCase)
                  .findFirst()
                  .orElseThrow(
                      () ->
                          statement.error(
                              name.at(), Names.unknown("relation", name.name(), known).detail()));
      if (views.containsKey(key)) {
        return usedViews.computeIfAbsent(key, unused -> view(key, name.at()));
      }
      if (streams.containsKey(key) && tables.containsKey(key)) {
        throw statement.error(
            name.at(), "both a stream and a table are named `" + key + "`. Rename one of them.");
      }
      return reference(key, tables.containsKey(key), name.at());
    }

    private Rows view(String name, int at) {
      Node view = requireNonNull(views.get(name));
      return view instanceof Node.Attached attached && attached.value() instanceof StreamPlan stream
          ? reference(register(name, stream, streams), false, at)
          : reference(register(name, view, tables), true, at);
    }

    private Rows shared(String name, Rows rows, int at) {
      return reference(
          rows.isStatic()
              ? register(name, tableOf(rows.plan()), tables)
              : register(name, rows.plan(), streams),
          rows.isStatic(),
          at);
    }

    private Rows reference(String name, boolean isStatic, int at) {
      return new Rows(plan(new StreamPlan.Reference(name), at), isStatic);
    }

    private StreamPlan plan(StreamPlan.Input input, int at) {
      return new StreamPlan(
          input, null, List.of(), Node.Entries.EMPTY, statement.source().locate(at));
    }
  }

  /** Adds a part under a name that no job can write, and which the checkpoint does not go by. */
  private static <T> String register(String name, T part, Map<String, T> named) {
    return Names.free("#" + name, key -> named.putIfAbsent(key, part) == null);
  }

  private static @Nullable Definition definitionOf(Query source, @Nullable Definition names) {
    Definition definition = source instanceof Query.Name ? names : null;
    while (definition != null
        && !definition.with.name().equalsIgnoreCase(((Query.Name) source).name())) {
      definition = definition.outer;
    }
    return definition;
  }

  /** A static table as a job file would write it. */
  private static Node tableOf(StreamPlan table) {
    String name = ((StreamPlan.Reference) table.input()).name();
    List<Node> steps =
        table.steps().stream()
            .<Node>map(
                step -> new Node.Entries(Map.of(step.name(), step.properties()), step.location()))
            .toList();
    return new Node.Entries(
        Map.of(
            "table",
            Node.verbatim(name, table.location()),
            "steps",
            new Node.Items(steps, table.location())),
        table.location());
  }
}
