package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNull;

import dev.segue.job.StreamPlan;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Analyses a union, whose members take the columns that they merge into. */
final class UnionAnalyzer {
  private UnionAnalyzer() {}

  /** The node of a union, given how to analyse each member. */
  static PlanNode analyse(
      StepPlanner planner,
      StreamPlan.Union union,
      Location location,
      Function<StreamPlan, PlanNode> analyser) {
    List<PlanNode> members = new ArrayList<>();
    Map<String, StreamType> outputs = new LinkedHashMap<>();
    for (StreamPlan member : union.members()) {
      PlanNode rows = analyser.apply(member);
      if (union.byPosition() && !members.isEmpty()) {
        rows = byPosition(planner, rows, members.get(0).output().schema(), member.location());
      }
      members.add(rows);
      String name = requireNonNull(member.name());
      outputs.put(outputs.containsKey(name) ? name + "." + members.size() : name, rows.output());
    }
    StreamType output;
    try {
      output = SchemaMerger.ofParts(outputs, union.allowMissingColumns());
      outputs.values().forEach(ChangeTypes::requirePlain);
    } catch (SegueException e) {
      throw e.within("union").at(location);
    }
    return planner.node(
        new Operation.Union(),
        members.stream().map(member -> planner.reshape(member, output)).toList(),
        output);
  }

  /** A later member, with the first one's names. */
  private static PlanNode byPosition(
      StepPlanner planner, PlanNode member, StructType first, Location location) {
    StreamType rows = member.output();
    if (rows.schema().size() != first.size()) {
      throw new SegueException(
              "`union` matches columns by position, but the first query has "
                  + first.size()
                  + " and this one has "
                  + rows.schema().size())
          .at(location);
    }
    List<Field> fields =
        IntStream.range(0, first.size())
            .mapToObj(column -> new Field(first.name(column), rows.schema().type(column)))
            .toList();
    return planner.rename(
        member, rows.withColumns(new StructType(fields), rows.hidden(), rows.eventTimes()));
  }
}
