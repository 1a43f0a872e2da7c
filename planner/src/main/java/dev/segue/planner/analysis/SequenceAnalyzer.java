package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNull;

import dev.segue.job.StreamPlan;
import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Summarise;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Analyses sequences: their children, the children's inherited and merged columns, and their
 * exports.
 */
final class SequenceAnalyzer {
  private static final String KEPT = "the sequence, as the checkpoint keeps it";

  private final StepAnalyzer steps;
  private final StepPlanner planner;
  private final RestoredSchemas restored;
  private final SourceAnalyzer sources;
  private final Scope params;
  private final Scope jobScope;
  private Scope allVariables;

  /** A child, with the node that gives its rows. */
  private record Branch(Operation.Child child, PlanNode rows) {
    Branch with(PlanNode replaced) {
      return new Branch(child, replaced);
    }
  }

  SequenceAnalyzer(StepAnalyzer steps, StepPlanner planner, RestoredSchemas restored) {
    this.steps = steps;
    this.planner = planner;
    this.restored = restored;
    sources = new SourceAnalyzer(planner, restored);
    params = Scope.of(planner.context().settings().params());
    jobScope = params.with(Map.of(Variables.BATCH_ID, Primitive.BIGINT));
    allVariables = jobScope;
  }

  /** The variables that every step sees. */
  Scope jobScope() {
    return jobScope;
  }

  /** The job's variables, and every export so far. */
  Scope allVariables() {
    return allVariables;
  }

  /** The rows of a sequence in regular form, before its own steps. */
  PlanNode analyse(StreamPlan stream, int index, Placement placement) {
    StreamPlan.FollowedBy followedBy = (StreamPlan.FollowedBy) stream.input();
    RestoredSchemas.SequenceMemory memory = restored.sequence(index);
    allVariables = allVariables.with(memory.exports());
    if (followedBy.children().size() == 1) {
      return alone(followedBy.children().get(0), index, memory, placement);
    }
    StructType keptColumns = memory.columns();
    List<Branch> branches =
        children(
            stream,
            new LinkedHashMap<>(memory.exports()),
            keptColumns == null
                ? null
                : new SourceAnalyzer.Inheritance(keptColumns, null, null, false),
            keptColumns,
            placement);
    StreamType output = branches.get(0).rows().output();
    return planner.node(
        new Operation.Sequence(
            index, branches.stream().map(Branch::child).toList(), output.schema()),
        branches.stream().map(Branch::rows).toList(),
        output);
  }

  /**
   * A plain stream. If it once had siblings, its rows take their columns where its own steps end.
   */
  private PlanNode alone(
      StreamPlan stream, int index, RestoredSchemas.SequenceMemory memory, Placement placement) {
    String name = requireNonNull(stream.name());
    List<Component> written = stream.steps();
    PlanNode rows = part(stream.withSteps(List.of()), memory.exports(), null, Set.of(), placement);
    Scope scope = jobScope.with(memory.exports());
    StructType columns = memory.columns();
    int own = 0;
    if (columns != null) {
      while (own < written.size()
          && !steps.keepsState(written.get(own))
          && (own < memory.ownSteps() || !SchemaMerger.fits(rows.output().schema(), columns))) {
        rows = steps.analyse(written.subList(own, ++own), rows, scope, placement);
      }
      refuseMisfit(name, rows.output().schema(), columns, stream.location());
      rows =
          planner.reshape(
              rows,
              rows.output()
                  .withColumns(columns, rows.output().hidden(), Set.of())
                  .withChanges(ChangeTypes.byName(rows.output(), columns)));
    }
    Operation.Child only = new Operation.Child(name, rows.output().schema(), own, null);
    PlanNode sequence = planner.after(rows, new Operation.Sequence(index, List.of(only), columns));
    return steps.analyse(written.subList(own, written.size()), sequence, scope, placement);
  }

  /**
   * A sequence's children with the same columns. A nested sequence's steps become each of its
   * children's.
   */
  private List<Branch> children(
      StreamPlan stream,
      Map<String, DataType> exports,
      SourceAnalyzer.@Nullable Inheritance inherited,
      @Nullable StructType keptColumns,
      Placement placement) {
    StreamPlan.FollowedBy followedBy = (StreamPlan.FollowedBy) stream.input();
    List<Branch> branches = new ArrayList<>();
    SourceAnalyzer.Inheritance inheritance = inherited;
    for (StreamPlan written : followedBy.children()) {
      SourceAnalyzer.Inheritance offered = written.steps().isEmpty() ? inheritance : null;
      if (written.input() instanceof StreamPlan.FollowedBy) {
        for (Branch nested : children(written, exports, offered, null, placement)) {
          branches.add(
              nested.with(
                  steps.analyse(
                      written.steps(),
                      nested.rows(),
                      jobScope,
                      placement.inChild(nested.child().name()))));
        }
      } else {
        branches.add(child(written, exports, offered, placement));
      }
      PlanNode first = branches.get(0).rows();
      inheritance =
          (inheritance == null ? inheritanceFrom(first) : inheritance).withOptionsOf(first);
    }
    Map<String, StreamType> outputs = new LinkedHashMap<>();
    if (keptColumns != null) {
      outputs.put(KEPT, StreamType.of(keptColumns));
      branches.forEach(
          branch ->
              refuseMisfit(
                  branch.child().name(),
                  branch.rows().output().schema(),
                  keptColumns,
                  stream.location()));
    }
    branches.forEach(branch -> outputs.put(branch.child().name(), branch.rows().output()));
    StreamType output;
    try {
      output =
          ChangeTypes.ofSequence(
              outputs, SchemaMerger.ofParts(outputs, followedBy.allowMissingColumns()));
    } catch (SegueException e) {
      throw e.within("followedBy").at(stream.location());
    }
    return branches.stream()
        .map(branch -> branch.with(planner.reshape(branch.rows(), output)))
        .toList();
  }

  private Branch child(
      StreamPlan stream,
      Map<String, DataType> exports,
      SourceAnalyzer.@Nullable Inheritance inheritance,
      Placement placement) {
    String name = requireNonNull(stream.name());
    Map<String, Expression> values = new LinkedHashMap<>();
    stream
        .exports()
        .entries()
        .forEach(
            (variable, value) -> values.put(variable, NodeReader.read(value, Expression.class)));
    Set<String> read = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    values
        .values()
        .forEach(
            value ->
                value
                    .find(Expression.ColumnReference.class)
                    .forEach(column -> read.add(column.name())));
    PlanNode rows = part(stream, exports, inheritance, read, placement.inChild(name));
    if (!values.isEmpty()) {
      rows = export(rows, values, exports, stream.exports().location());
    }
    Summarise export = values.isEmpty() ? null : rows.operation(Summarise.class);
    return new Branch(
        new Operation.Child(name, rows.output().schema(), stream.steps().size(), export),
        planner.withoutHidden(rows));
  }

  /** Adds an export's node, and its variables to those that later children see. */
  private PlanNode export(
      PlanNode rows,
      Map<String, Expression> values,
      Map<String, DataType> exports,
      Location location) {
    try {
      Scope scope = params.with(exports);
      values.replaceAll(
          (variable, value) -> readingCopies(ReferenceRewriter.type(value, scope), rows.output()));
      PlanNode export = planner.summarise(rows, values, location);
      Map<String, DataType> types = new LinkedHashMap<>();
      for (String variable : values.keySet()) {
        types.put(variable, export.operation(Summarise.class).types().get(types.size()));
      }
      allVariables = allVariables.with(types);
      exports.putAll(types);
      return export;
    } catch (SegueException e) {
      throw e.within("export").at(location);
    }
  }

  /** A child or a member of one: a source or a union, with its steps. */
  private PlanNode part(
      StreamPlan stream,
      Map<String, DataType> exports,
      SourceAnalyzer.@Nullable Inheritance inheritance,
      Set<String> copied,
      Placement placement) {
    SourceAnalyzer.Inheritance offered = stream.steps().isEmpty() ? inheritance : null;
    PlanNode input =
        stream.input() instanceof StreamPlan.Read read
            ? sources.analyse(
                requireNonNull(stream.name()), read.source(), params.with(exports), offered, copied)
            : steps
                .unions(jobScope, placement)
                .ofStreams(
                    (StreamPlan.Union) stream.input(),
                    stream.location(),
                    member -> part(member, exports, offered, copied, placement));
    return steps.analyse(stream.steps(), input, jobScope.with(exports), placement);
  }

  /** An export reads a source's column through its hidden copy where the steps dropped it. */
  private static Expression readingCopies(Expression value, StreamType rows) {
    return value.transform(
        node ->
            node instanceof Expression.ColumnReference column
                    && rows.all().find(column.name()) < 0
                    && rows.hidden().find(Summarise.COPY + column.name()) >= 0
                ? new Expression.ColumnReference(Summarise.COPY + column.name())
                : node);
  }

  private static SourceAnalyzer.Inheritance inheritanceFrom(PlanNode first) {
    List<Field> fields =
        first.output().schema().fields().stream()
            .filter(field -> field.type() != Primitive.VOID)
            .toList();
    return new SourceAnalyzer.Inheritance(new StructType(fields), first, null, false);
  }

  private static void refuseMisfit(
      String child, StructType columns, StructType keptColumns, Location location) {
    for (Field field : columns.fields()) {
      if (field.type() != Primitive.VOID && !SchemaMerger.fits(StructType.of(field), keptColumns)) {
        throw new SegueException(
                "the column `"
                    + field
                    + "` of `"
                    + child
                    + "` does not fit "
                    + KEPT
                    + ". Cast or drop it in that stream's steps.")
            .withNote("Kept: " + keptColumns.toDdl())
            .at(location);
      }
    }
  }
}
