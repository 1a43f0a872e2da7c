package dev.segue.operators.aggregate.group;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.expressions.aggregate.StoredAggregate;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.state.StateLayout;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The aggregates in a group's value, in the order of their bytes.
 *
 * <p>Each change of the job that adds aggregates starts a generation. While an added aggregate
 * remains, a value ends with the generation in which its group was opened, and the group has no
 * result for later aggregates.
 */
public record ValueLayout(List<Part> parts) {
  /** Follows the aggregates among a state's parts, if its windows are made of slices. */
  public static final String BY_SLICES = "by slices";

  private static final Pattern ADDED = Pattern.compile(" \\(added in change (\\d+)\\)\\z");

  /** An aggregate's layout, and the generation that added it. The first is 0. */
  public record Part(String aggregate, int generation) {
    static Part parse(String text) {
      Matcher added = ADDED.matcher(text);
      return added.find()
          ? new Part(text.substring(0, added.start()), Integer.parseInt(added.group(1)))
          : new Part(text, 0);
    }

    public String spell() {
      return generation == 0 ? aggregate : aggregate + " (added in change " + generation + ")";
    }
  }

  /** The layout of a step that has no state yet. */
  public static ValueLayout first(List<String> aggregates) {
    return new ValueLayout(aggregates.stream().map(aggregate -> new Part(aggregate, 0)).toList());
  }

  /** The layout of a step with some aggregates, after any that it has stored. */
  public static ValueLayout following(Optional<StateLayout> stored, List<String> aggregates) {
    return stored.map(old -> of(old).changedTo(aggregates)).orElseGet(() -> first(aggregates));
  }

  public static ValueLayout of(StateLayout stored) {
    return new ValueLayout(
        stored.parts().stream().filter(part -> !part.equals(BY_SLICES)).map(Part::parse).toList());
  }

  /** The layout that a job with other aggregates has after this one. */
  public ValueLayout changedTo(List<String> aggregates) {
    ToIntFunction<String> generations = generations();
    return new ValueLayout(
        aggregates.stream()
            .map(aggregate -> new Part(aggregate, generations.applyAsInt(aggregate)))
            .toList());
  }

  /** The generation of the groups that are opened now. */
  public int generation() {
    return parts.stream().mapToInt(Part::generation).max().orElse(0);
  }

  /** Gives the generation that added an aggregate, or the next if it is not here. */
  private ToIntFunction<String> generations() {
    Function<String, List<Integer>> places = places();
    int next = generation() + 1;
    return aggregate -> {
      List<Integer> found = places.apply(aggregate);
      return found.isEmpty() ? next : parts.get(found.get(0)).generation();
    };
  }

  /**
   * An aggregation of some outputs, each of which is null for the groups that are older than its
   * calls.
   */
  public Aggregation applyTo(
      Aggregation plain,
      Collection<Expression> outputs,
      Function<Expression.Call, String> layouts) {
    if (generation() == 0) {
      return plain;
    }
    ToIntFunction<String> generations = generations();
    ToIntFunction<Expression.Call> ofCall = call -> generations.applyAsInt(layouts.apply(call));
    return plain.addedIn(outputs.stream().map(output -> generationOf(output, ofCall)).toList());
  }

  /** The latest generation among an expression's aggregates, given that of each call. */
  private static int generationOf(Expression value, ToIntFunction<Expression.Call> ofCall) {
    return FunctionCatalog.aggregateOf(value).isPresent()
        ? ofCall.applyAsInt((Expression.Call) value)
        : value.children().stream().mapToInt(child -> generationOf(child, ofCall)).max().orElse(0);
  }

  /**
   * An index of where each aggregate stands. Two spellings of one call have one layout, so there
   * may be several places.
   */
  Function<String, List<Integer>> places() {
    Map<String, List<Integer>> places =
        IntStream.range(0, parts.size())
            .boxed()
            .collect(
                Collectors.groupingBy(
                    place -> StateLayout.canonical(parts.get(place).aggregate())));
    return aggregate -> places.getOrDefault(StateLayout.canonical(aggregate), List.of());
  }

  /** Whether a call that a later layout has too would store other types there. */
  public boolean changesTypeIn(ValueLayout later) {
    Function<String, List<Integer>> places = places();
    List<Part> added =
        later.parts.stream().filter(part -> places.apply(part.aggregate()).isEmpty()).toList();
    if (added.isEmpty()) {
      return false;
    }
    Set<String> calls = parts.stream().map(ValueLayout::callOf).collect(Collectors.toSet());
    return added.stream().map(ValueLayout::callOf).anyMatch(calls::contains);
  }

  /** The parts as the checkpoint keeps them. */
  public List<String> spell() {
    return parts.stream().map(Part::spell).toList();
  }

  private static String callOf(Part part) {
    return StateLayout.canonical(StoredAggregate.of(part.aggregate()).call());
  }
}
