package dev.segue.operators.row;

import static java.util.Objects.requireNonNull;

import dev.segue.operators.window.AssignWindowsStep;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Sorts the entries of a {@code withColumn} into stages, in which none reads another's result. Each
 * stage is a step that passes on every column, so a stage for each entry would cost the square of
 * their number. An entry joins the first stage that it can.
 */
final class EntryStages {
  /** So few get a stage each, and so are planned, computed and explained as they are written. */
  private static final int FEW = 16;

  private static final Expression PLACEHOLDER = new Expression.Literal(Primitive.INT, null);

  private final Set<String> aliases;
  private final Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final List<Map<String, Node>> stages = new ArrayList<>();

  /** The last stage that writes each name, and the last that reads it. */
  private final Map<String, Integer> writers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Map<String, Integer> readers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The first stage that may still take entries. */
  private int firstOpen;

  private EntryStages(StreamType input) {
    aliases = new HashSet<>(input.aliases().byColumn().values());
    columns.addAll(input.schema().names());
  }

  /** The stages of some entries, as written and as parsed; none if they are one stage. */
  static List<Node.Entries> of(
      Node.Entries written, Map<String, Expression> values, StreamType input) {
    EntryStages sorted = new EntryStages(input);
    written
        .entries()
        .forEach(
            (name, node) ->
                sorted.add(name, node, requireNonNull(values.get(name)), values.size() <= FEW));
    return sorted.stages.size() == 1
        ? List.of()
        : sorted.stages.stream()
            .map(stage -> new Node.Entries(stage, stage.values().iterator().next().location()))
            .toList();
  }

  private void add(String name, Node written, Expression value, boolean alone) {
    if (alone || needsOwnStage(name, value)) {
      columns.add(name);
      stages.add(Map.of(name, written));
      firstOpen = stages.size();
      return;
    }
    List<String> read = namesIn(value);
    int stage = Math.max(firstOpen, Math.max(after(name), readers.getOrDefault(name, 0)));
    for (String column : read) {
      stage = Math.max(stage, after(column));
    }
    boolean isNew = columns.add(name);
    if (isNew && (readers.containsKey(name) || read.stream().anyMatch(name::equalsIgnoreCase))) {
      // The name has meant something else so far, which a placeholder would hide.
      stage = stages.size();
      firstOpen = stage;
    }
    if (stage == stages.size()) {
      stages.add(new LinkedHashMap<>());
    }
    if (isNew && stage > firstOpen) {
      // New columns stand in the order in which they are written.
      stages.get(firstOpen).put(name, new Node.Attached(PLACEHOLDER, written.location()));
    }
    stages.get(stage).put(name, written);
    writers.put(name, stage);
    for (String column : read) {
      readers.merge(column, stage, Math::max);
    }
  }

  private int after(String column) {
    return writers.getOrDefault(column, -1) + 1;
  }

  /** Whether an entry changes the rows, reads all their columns, or may go by another name. */
  private boolean needsOwnStage(String name, Expression value) {
    return Explosion.isCalledBy(value)
        || AssignWindowsStep.askedBy(value).isPresent()
        || Volatility.isSeeded(value)
        || !value.find(Expression.Star.class).isEmpty()
        || (!aliases.isEmpty() && name.contains("."));
  }

  /**
   * The columns that a value may read. With an alias, {@code o.id} may be the column {@code id}.
   */
  private List<String> namesIn(Expression value) {
    List<String> names = new ArrayList<>();
    value.find(Expression.ColumnReference.class).forEach(column -> names.add(column.name()));
    for (Expression.Member member : value.find(Expression.Member.class)) {
      if (member.base() instanceof Expression.ColumnReference base
          && aliases.stream().anyMatch(base.name()::equalsIgnoreCase)) {
        names.add(member.name());
      }
    }
    return names;
  }
}
