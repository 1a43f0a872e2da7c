package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNull;

import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Substitution;
import dev.segue.planner.graph.WindowBound;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.source.SourceChanges;
import dev.segue.spi.step.ChangePlan;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out which streams are change streams, and by which key. It refuses changes to what cannot
 * take them.
 */
final class ChangeTypes {
  private static final String ADVICE =
      "Put `changelog: {column: op}` before it, to make plain rows of the changes.";

  private ChangeTypes() {}

  static Changes ofSource(SourceChanges declared, StructType columns) {
    List<Integer> key = declared.key().stream().map(columns::indexOf).distinct().toList();
    return new Changes(
        key,
        declared.omissible().stream()
            .map(columns::indexOf)
            .filter(column -> !key.contains(column))
            .collect(Collectors.toSet()),
        declared.isOneLog() ? Changes.Producer.LOG : Changes.Producer.KEYS);
  }

  /** What a step gives. */
  static @Nullable Changes ofStep(StepPlan plan, List<StreamType> inputs) {
    ChangePlan declared = plan.changes();
    boolean mayKeep =
        declared.equals(ChangePlan.NONE)
            && plan.distributions().get(0) instanceof Distribution.Anywhere
            && !(plan.rows() instanceof RowEffect.Repeats);
    for (int input = mayKeep ? 1 : 0; input < inputs.size(); input++) {
      if (!declared.takes().containsKey(input)) {
        requirePlain(inputs.get(input));
      }
    }
    return mayKeep ? kept(plan.lineage(), inputs.get(0)) : declared.gives();
  }

  /** A stream as plain rows, which it must be able to give. */
  static StreamType requirePlain(StreamType stream) {
    Changes changes = stream.changes();
    if (changes != null && changes.producer() != Changes.Producer.VERSIONS) {
      throw refusal();
    }
    return stream.withChanges(null);
  }

  /** The error for a step or sink that gets changes, and takes none. */
  static SegueException refusal() {
    return new SegueException(
        "it cannot take a change stream, whose rows put and delete keys. " + ADVICE);
  }

  /** A stream's changes, for the same columns in other places. */
  static @Nullable Changes byName(StreamType from, StructType to) {
    Changes changes = from.changes();
    return changes == null ? null : moved(changes, column -> to.find(from.schema().name(column)));
  }

  /** What a sequence gives. The children before the first that gives changes are a run of puts. */
  static StreamType ofSequence(Map<String, StreamType> children, StreamType merged) {
    Changes all = null;
    String first = null;
    for (Map.Entry<String, StreamType> child : children.entrySet()) {
      Changes own = byName(child.getValue(), merged.schema());
      if (all == null) {
        all = own;
        first = child.getKey();
      } else if (own == null || !own.key().equals(all.key())) {
        throw new SegueException(
                "`"
                    + child.getKey()
                    + "` follows `"
                    + first
                    + "`, so it must give changes by the same key, "
                    + spell(all, merged.schema())
                    + ".")
            .withNote("Or end the steps of each change stream with `changelog: {column: op}`.");
      } else {
        Set<Integer> omissible = new HashSet<>(all.omissible());
        omissible.addAll(own.omissible());
        Set<Integer> implied = new HashSet<>(all.implied());
        implied.retainAll(own.implied());
        all = new Changes(all.key(), omissible, implied, Changes.Producer.KEYS);
      }
    }
    return merged.withChanges(all);
  }

  /** What an {@code if} gives. */
  static StreamType ofBranches(StreamType then, StreamType otherwise, StreamType merged) {
    Changes changes = byName(then, merged.schema());
    if (Objects.equals(changes, byName(otherwise, merged.schema()))) {
      return merged.withChanges(changes);
    } else if (Stream.of(then, otherwise)
        .flatMap(branch -> Stream.ofNullable(branch.changes()))
        .anyMatch(each -> each.producer() != Changes.Producer.VERSIONS)) {
      throw new SegueException(
          "both branches must give changes by the same key, or neither may. " + ADVICE);
    }
    return merged;
  }

  /** Whether a step can work on rows that leave values out, since it at most copies those. */
  static boolean passesUnchanged(PlanNode node, int input) {
    Operation.Apply apply = node.operation(Operation.Apply.class);
    RowEffect effect = apply.step().effect();
    if (apply.step().changes().takes().get(input) == ChangePlan.Form.PATCHES) {
      return true;
    } else if (!apply.step().keepsChanges()
        || !(effect instanceof RowEffect.Projects || effect instanceof RowEffect.MarksEventTime)) {
      return false;
    }
    StreamType rows = node.input().output();
    return Stream.concat(
            apply.lineage().reads().stream().map(Lineage.Read::value),
            apply.lineage().derivations().stream()
                .flatMap(
                    each ->
                        each instanceof Lineage.Computed computed
                            ? Stream.of(computed.value())
                            : Stream.empty()))
        .flatMapToInt(
            value ->
                Substitution.columnsOf(Stars.expand(value, rows.schema()), rows.all()).stream())
        .noneMatch(requireNonNull(rows.changes()).omissible()::contains);
  }

  private static @Nullable Changes kept(Lineage lineage, StreamType input) {
    Changes changes = input.changes();
    if (changes == null) {
      return null;
    }
    Changes kept = moved(changes, column -> copyOf(column, input, lineage));
    int lost = kept.key().indexOf(-1);
    if (lost < 0) {
      return new Changes(
          kept.key(),
          copiesOf(changes.omissible(), lineage),
          copiesOf(changes.implied(), lineage),
          kept.producer());
    } else if (changes.producer() == Changes.Producer.VERSIONS) {
      return null;
    }
    throw new SegueException(
            "it takes a change stream, so it must keep the key "
                + spell(changes, input.schema())
                + " as it is, but it drops or changes `"
                + input.schema().name(changes.key().get(lost))
                + "`.")
        .withNote("Keep that column, or put `changelog: {column: op}` before this step.");
  }

  /** The columns of a step's output that copy one of some columns of its first input. */
  private static Set<Integer> copiesOf(Set<Integer> columns, Lineage lineage) {
    Set<Integer> copies = new HashSet<>();
    for (int column = 0; column < lineage.output().size(); column++) {
      if (lineage.derivations().get(column) instanceof Lineage.Copy copy
          && copy.input() == 0
          && columns.contains(copy.column())) {
        copies.add(column);
      }
    }
    return copies;
  }

  /**
   * Where a step puts a column, or -1. A user's code is taken to keep one whose name and type it
   * keeps.
   */
  private static int copyOf(int column, StreamType input, Lineage lineage) {
    int copy =
        lineage.opaque()
            ? lineage.output().fields().indexOf(input.schema().fields().get(column))
            : lineage.derivations().indexOf(new Lineage.Copy(0, column));
    // Windows have one length, so either bound tells them apart.
    return copy >= 0
        ? copy
        : WindowBound.in(lineage, input).entrySet().stream()
            .filter(bound -> bound.getValue().window() == column)
            .sorted(Comparator.comparingInt(bound -> bound.getValue().field()))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(-1);
  }

  private static Changes moved(Changes changes, UnaryOperator<Integer> place) {
    return new Changes(
        changes.key().stream().map(place).toList(),
        changes.omissible().stream().map(place).collect(Collectors.toSet()),
        changes.implied().stream().map(place).collect(Collectors.toSet()),
        changes.producer());
  }

  private static String spell(Changes changes, StructType columns) {
    return changes.key().stream().map(columns::name).toList().toString();
  }
}
