package dev.segue.api;

import static java.util.Objects.requireNonNull;

import dev.segue.job.Output;
import dev.segue.job.StreamPlan;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.OtherInput;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the datasets that a query uses more than once, and makes named streams of them. Datasets
 * that come from one share its input and its steps as objects, so what they have in common is a
 * prefix by identity.
 */
final class SharedStreams {
  private final IdentityHashMap<StreamPlan.Input, List<StreamPlan>> uses = new IdentityHashMap<>();
  private final Set<Component> seenSteps = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<String, StreamPlan> streams = new LinkedHashMap<>();

  /** The name of each shared prefix, by its last step or else its input, and the dataset's name. */
  private final IdentityHashMap<Object, Map<String, String>> names = new IdentityHashMap<>();

  private final List<Output> outputs;

  /**
   * In a query that is one chain of unions, an unnamed stream is known by each place that it has.
   */
  private boolean sharesUnnamed;

  SharedStreams(List<Output> written) {
    sharesUnnamed = written.size() > 1;
    written.forEach(output -> count(output.from()));
    outputs =
        written.stream()
            .map(
                output ->
                    new Output(output.name(), share(output.from()), output.to(), output.mode()))
            .toList();
  }

  Map<String, StreamPlan> streams() {
    return streams;
  }

  List<Output> outputs() {
    return outputs;
  }

  private void count(StreamPlan stream) {
    List<StreamPlan> ofInput = uses.computeIfAbsent(stream.input(), unused -> new ArrayList<>());
    ofInput.add(stream);
    if (ofInput.size() == 1 && stream.input() instanceof StreamPlan.Union union) {
      union.members().forEach(this::count);
    } else if (ofInput.size() == 1 && stream.input() instanceof StreamPlan.Sql sql) {
      sharesUnnamed = true;
      sql.views().values().forEach(view -> streamIn(view).ifPresent(this::count));
    }
    for (Component step : stream.steps()) {
      if (seenSteps.add(step)) {
        otherStream(step)
            .ifPresent(
                other -> {
                  sharesUnnamed = true;
                  count(other);
                });
      }
    }
  }

  private StreamPlan share(StreamPlan stream) {
    // The list includes this use itself, which shares all of its steps.
    List<Integer> common = new ArrayList<>();
    for (StreamPlan use : requireNonNull(uses.get(stream.input()))) {
      if (Objects.equals(use.name(), stream.name()) && (sharesUnnamed || stream.name() != null)) {
        common.add(commonSteps(stream, use));
      }
    }
    common.remove(Integer.valueOf(stream.steps().size()));
    StreamPlan result = stream.withSteps(List.of());
    int done = 0;
    for (int end : new TreeSet<>(common)) {
      Map<String, String> known =
          names.computeIfAbsent(
              end == 0 ? stream.input() : stream.steps().get(end - 1), unused -> new HashMap<>());
      String name = known.get(String.valueOf(stream.name()));
      if (name == null) {
        StreamPlan prefix = extend(result, stream.steps().subList(done, end));
        name = "#" + (streams.size() + 1);
        streams.put(name, prefix);
        known.put(String.valueOf(stream.name()), name);
      }
      result = StreamPlan.of(new StreamPlan.Reference(name));
      done = end;
    }
    return extend(result, stream.steps().subList(done, stream.steps().size()));
  }

  /** A stream with some steps, with what its members and those steps read shared in turn. */
  private StreamPlan extend(StreamPlan start, List<Component> steps) {
    StreamPlan base = start;
    if (start.input() instanceof StreamPlan.Union union) {
      base = start.withInput(union.withMembers(union.members().stream().map(this::share).toList()));
    } else if (start.input() instanceof StreamPlan.Sql sql) {
      base =
          start.withInput(
              sql.withViews(
                  view ->
                      streamIn(view)
                          .map(this::share)
                          .<Node>map(PropertyTrees::attached)
                          .orElse(view)));
    }
    return base.then(
        steps.stream()
            .map(
                step ->
                    otherStream(step)
                        .map(
                            other ->
                                new Component(
                                    step.name(),
                                    ((Node.Entries) step.properties())
                                        .with(
                                            OtherInput.KEY, PropertyTrees.attached(share(other)))))
                        .orElse(step))
            .toList());
  }

  // Steps are compared by identity: two that are equal but were written separately are not shared.
  @SuppressWarnings("ReferenceEquality")
  private static int commonSteps(StreamPlan one, StreamPlan other) {
    int count = 0;
    while (count < Math.min(one.steps().size(), other.steps().size())
        && one.steps().get(count) == other.steps().get(count)) {
      count++;
    }
    return count;
  }

  static Optional<StreamPlan> otherStream(Component step) {
    return step.properties() instanceof Node.Entries properties
        ? streamIn(properties.get(OtherInput.KEY))
        : Optional.empty();
  }

  static Optional<StreamPlan> streamIn(@Nullable Node input) {
    return input instanceof Node.Attached attached && attached.value() instanceof StreamPlan other
        ? Optional.of(other)
        : Optional.empty();
  }
}
