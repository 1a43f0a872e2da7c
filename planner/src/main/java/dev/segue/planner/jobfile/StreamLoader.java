package dev.segue.planner.jobfile;

import static java.util.Objects.requireNonNull;

import dev.segue.job.StreamPlan;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Slot;
import dev.segue.spi.step.Component;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the structure of streams. The engine reads the options of their sources and steps. */
public final class StreamLoader {
  private static final String UNION = "union";
  private static final String FOLLOWED_BY = "followedBy";

  private static final String REFERENCE = "stream";
  static final String SQL = "sql";

  /** The keys that give a stream its rows from other streams. */
  public static final List<String> COMPOSITES = List.of(UNION, FOLLOWED_BY, REFERENCE, SQL);

  private final Set<String> inputs = new LinkedHashSet<>();
  private final Set<String> keys = new LinkedHashSet<>();

  public StreamLoader(Collection<String> sources) {
    inputs.addAll(sources);
    inputs.addAll(COMPOSITES);
    keys.addAll(inputs);
    for (Slot slot : Slot.of(StreamProperties.class)) {
      keys.add(slot.key());
    }
  }

  public StreamPlan load(Node node) {
    if (!(node instanceof Node.Entries stream)) {
      SegueException error =
          new SegueException(
              "expected a stream, such as `parquet: {path: archive}`, but found "
                  + (node instanceof Node.Items
                      ? "a list."
                      : node.isNull() ? "nothing." : "a single value."));
      throw (node instanceof Node.Items
              ? error.withNote("Put several streams under `followedBy` or `union`.")
              : error)
          .at(node.location());
    }
    String kind = kindOf(stream);
    Node input = requireNonNull(stream.get(kind));
    StreamProperties properties = NodeReader.read(stream.without(kind), StreamProperties.class);
    return new StreamPlan(
        input(kind, input, properties),
        properties.name(),
        steps(properties.steps()),
        properties.export(),
        stream.location());
  }

  static List<Component> steps(@Nullable Node steps) {
    return steps == null ? List.of() : Component.listOf(steps);
  }

  private String kindOf(Node.Entries stream) {
    String kind = null;
    for (Map.Entry<String, Node> entry : stream.entries().entrySet()) {
      String key = entry.getKey();
      if (!keys.contains(key)) {
        throw unknownKey(key, kind).at(entry.getValue().location());
      } else if (inputs.contains(key) && kind != null) {
        throw new SegueException(
                "a stream has one source, but this has both `" + kind + "` and `" + key + "`.")
            .withNote(
                "Put several streams in a list under `followedBy` or `union`, and start each with `- `.")
            .at(entry.getValue().location());
      } else if (inputs.contains(key)) {
        kind = key;
      }
    }
    if (kind == null) {
      throw new SegueException(
              "this stream has no source. It needs one of " + String.join(", ", inputs) + ".")
          .at(stream.location());
    }
    return kind;
  }

  /**
   * Once a stream has its source, a stray key is more likely one of its options than another
   * source.
   */
  private SegueException unknownKey(String key, @Nullable String kind) {
    if (kind == null) {
      return Names.unknown("key", key, keys);
    }
    Set<String> others = new LinkedHashSet<>(keys);
    others.removeAll(inputs);
    return Names.unknown("key", key, others)
        .withNote("If it is an option of `" + kind + "`, put it inside that.");
  }

  private StreamPlan.Input input(String kind, Node input, StreamProperties properties) {
    if (!kind.equals(UNION) && !kind.equals(FOLLOWED_BY)) {
      if (properties.allowMissingColumns()) {
        throw new SegueException(
                "`allowMissingColumns` belongs beside `union` or `followedBy`, not beside `"
                    + kind
                    + "`.")
            .at(input.location());
      }
      if (kind.equals(SQL)) {
        return new StreamPlan.Sql(NodeReader.read(input, String.class), input.location(), Map.of());
      }
      return kind.equals(REFERENCE)
          ? new StreamPlan.Reference(NodeReader.read(input, String.class))
          : new StreamPlan.Read(new Component(kind, input));
    }
    List<StreamPlan> streams = new ArrayList<>();
    for (Node item : input instanceof Node.Items list ? list.items() : List.of(input)) {
      streams.add(load(item));
    }
    if (streams.size() < (kind.equals(UNION) ? 1 : 2)) {
      throw new SegueException(
              "`"
                  + kind
                  + "` needs a list of two or more streams, but has "
                  + streams.size()
                  + ". Start each with `- `.")
          .at(input.location());
    }
    return kind.equals(UNION)
        ? new StreamPlan.Union(List.copyOf(streams), properties.allowMissingColumns())
        : new StreamPlan.FollowedBy(List.copyOf(streams), properties.allowMissingColumns());
  }
}
