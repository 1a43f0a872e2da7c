package dev.segue.operators.aggregate.group;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.expressions.aggregate.StoredAggregate;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.state.StateLayout;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
    return new ValueLayout(
        aggregates.stream()
            .map(aggregate -> new Part(aggregate, generationOf(aggregate)))
            .toList());
  }

  /** The generation of the groups that are opened now. */
  public int generation() {
    return parts.stream().mapToInt(Part::generation).max().orElse(0);
  }

  /** The generation that added an aggregate, or the next if it is not here. */
  int generationOf(String aggregate) {
    List<Integer> places = placesOf(aggregate);
    return places.isEmpty() ? generation() + 1 : parts.get(places.get(0)).generation();
  }

  /**
   * An aggregation of some outputs, each of which is null for the groups that are older than its
   * calls.
   */
  public Aggregation applyTo(
      Aggregation plain,
      Collection<Expression> outputs,
      Function<Expression.Call, String> layouts) {
    return generation() == 0
        ? plain
        : plain.addedIn(outputs.stream().map(output -> generationOf(output, layouts)).toList());
  }

  /** The latest generation among an expression's aggregates, given the layout of each call. */
  private int generationOf(Expression value, Function<Expression.Call, String> layouts) {
    return FunctionCatalog.aggregateOf(value).isPresent()
        ? generationOf(layouts.apply((Expression.Call) value))
        : value.children().stream().mapToInt(child -> generationOf(child, layouts)).max().orElse(0);
  }

  /**
   * Where an aggregate stands. Two spellings of one call have one layout, so there may be several
   * places.
   */
  List<Integer> placesOf(String aggregate) {
    return IntStream.range(0, parts.size())
        .filter(place -> StateLayout.sameText(parts.get(place).aggregate(), aggregate))
        .boxed()
        .toList();
  }

  /** Whether a call that a later layout has too would store other types there. */
  public boolean changesTypeIn(ValueLayout later) {
    return later.parts.stream()
        .filter(part -> placesOf(part.aggregate()).isEmpty())
        .anyMatch(
            added ->
                parts.stream().anyMatch(part -> StateLayout.sameText(callOf(part), callOf(added))));
  }

  /** The parts as the checkpoint keeps them. */
  public List<String> spell() {
    return parts.stream().map(Part::spell).toList();
  }

  private static String callOf(Part part) {
    return StoredAggregate.of(part.aggregate()).call();
  }
}
