package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNull;

import dev.segue.expressions.cast.Coercion;
import dev.segue.job.StreamPlan;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.sql.GraphBuilder;
import dev.segue.planner.sql.TableUnion;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.type.Widening;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Analyses a union, whose members take the columns that they merge into. */
record UnionAnalyzer(StepPlanner planner, GraphBuilder graph) {
  private record Member(String name, PlanNode rows, Location location) {}

  /** The node of a union of streams, given how to analyse each member. */
  PlanNode ofStreams(
      StreamPlan.Union union, Location location, Function<StreamPlan, PlanNode> analyser) {
    List<Member> members =
        union.members().stream()
            .map(
                member ->
                    new Member(
                        requireNonNull(member.name()), analyser.apply(member), member.location()))
            .toList();
    return merge(
        union.byPosition() ? byPosition(members) : members, union.allowMissingColumns(), location);
  }

  /** The node of a union of static tables. */
  PlanNode ofTables(TableUnion union, Location location) {
    return merge(
        byPosition(
            union.members().stream()
                .map(table -> new Member("table", graph.input(table), table.location()))
                .toList()),
        false,
        location);
  }

  private PlanNode merge(List<Member> members, boolean allowMissingColumns, Location location) {
    Map<String, StreamType> outputs = new LinkedHashMap<>();
    for (Member member : members) {
      String name = member.name();
      outputs.put(
          outputs.containsKey(name) ? name + "." + (outputs.size() + 1) : name,
          member.rows().output());
    }
    StreamType output;
    try {
      output = SchemaMerger.ofParts(outputs, allowMissingColumns);
      outputs.values().forEach(ChangeTypes::requirePlain);
    } catch (SegueException e) {
      throw e.within("union").at(location);
    }
    return planner.node(
        new Operation.Union(),
        members.stream().map(member -> planner.reshape(member.rows(), output)).toList(),
        output);
  }

  /**
   * The members with the first one's names, and with types that merge into those which Spark would
   * give.
   */
  private List<Member> byPosition(List<Member> members) {
    StructType columns = members.get(0).rows().output().schema();
    for (Member member : members) {
      columns = common(columns, member);
    }
    List<Member> matched = new ArrayList<>();
    for (Member member : members) {
      matched.add(
          new Member(member.name(), renamed(cast(member, columns), columns), member.location()));
    }
    return matched;
  }

  private static StructType common(StructType earlier, Member member) {
    StructType own = member.rows().output().schema();
    if (own.size() != earlier.size()) {
      throw new SegueException(
              "`union` matches columns by position, but the first query has "
                  + earlier.size()
                  + " and this one has "
                  + own.size())
          .at(member.location());
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : earlier.fields()) {
      DataType type = own.type(fields.size());
      fields.add(
          new Field(
              field.name(),
              Coercion.common(field.type(), withNamesOf(field.type(), type))
                  .orElseThrow(
                      () ->
                          new SegueException(
                                  "`union` matches columns by position, but `"
                                      + field.name()
                                      + "` is "
                                      + field.type()
                                      + " before this query and "
                                      + type
                                      + " in it. Cast one of them.")
                              .at(member.location()))));
    }
    return new StructType(fields);
  }

  /** A type whose structs have the names of another's, since their fields match by position too. */
  private static DataType withNamesOf(DataType model, DataType type) {
    if (model instanceof ArrayType first && type instanceof ArrayType array) {
      return new ArrayType(withNamesOf(first.element(), array.element()));
    } else if (model instanceof MapType first && type instanceof MapType map) {
      return new MapType(
          withNamesOf(first.key(), map.key()), withNamesOf(first.value(), map.value()));
    } else if (model instanceof StructType first
        && type instanceof StructType struct
        && first.size() == struct.size()) {
      return new StructType(
          IntStream.range(0, first.size())
              .mapToObj(
                  field ->
                      new Field(
                          first.name(field), withNamesOf(first.type(field), struct.type(field))))
              .toList());
    }
    return type;
  }

  /** Casts only what the merge would not widen, so that an event time stays one. */
  private PlanNode cast(Member member, StructType columns) {
    StructType own = member.rows().output().schema();
    List<Node> items = new ArrayList<>();
    boolean castsAny = false;
    for (Field field : own.fields()) {
      DataType wanted = columns.type(items.size());
      Expression column = new Expression.ColumnReference(field.name());
      boolean casts =
          wanted.isNested()
              ? !field.type().equals(wanted)
              : Widening.of(field.type(), wanted).isEmpty();
      castsAny |= casts;
      items.add(
          new Node.Attached(
              casts
                  ? new Expression.Alias(
                      new Expression.Cast(column, wanted, false), List.of(field.name()))
                  : column,
              member.location()));
    }
    return castsAny
        ? graph.step(
            new Component("select", new Node.Items(items, member.location())),
            List.of(member.rows()))
        : member.rows();
  }

  private PlanNode renamed(PlanNode member, StructType names) {
    StreamType rows = member.output();
    if (rows.schema().names().equals(names.names())) {
      return member;
    }
    List<Field> fields =
        IntStream.range(0, names.size())
            .mapToObj(column -> new Field(names.name(column), rows.schema().type(column)))
            .toList();
    return planner.rename(
        member, rows.withColumns(new StructType(fields), rows.hidden(), rows.eventTimes()));
  }
}
