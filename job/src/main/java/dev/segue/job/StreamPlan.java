package dev.segue.job;

import dev.segue.spi.error.Location;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A stream: where its rows come from, and the steps that apply to it alone.
 *
 * @param name its identity in the checkpoint; without one it is known by position
 * @param exports aggregate expressions by variable name, as text
 */
public record StreamPlan(
    Input input,
    @Nullable String name,
    List<Component> steps,
    Node.Entries exports,
    Location location) {
  /** Where a stream's rows come from. */
  public sealed interface Input {}

  /** One source. */
  public record Read(Component source) implements Input {}

  /** One of the job's named streams. */
  public record Reference(String name) implements Input {}

  /**
   * A query in SQL.
   *
   * @param firstLine where its text starts
   * @param views what it may read besides the job's streams and tables, each written as a step's
   *     second input is
   */
  public record Sql(String text, Location firstLine, Map<String, Node> views) implements Input {
    public Sql withViews(UnaryOperator<Node> change) {
      Map<String, Node> changed = new LinkedHashMap<>(views);
      changed.replaceAll((name, view) -> change.apply(view));
      return new Sql(text, firstLine, changed);
    }
  }

  /** Several streams at once. Their columns match by name, unless they do by position. */
  public record Union(List<StreamPlan> members, boolean allowMissingColumns, boolean byPosition)
      implements Input {
    public Union(List<StreamPlan> members, boolean allowMissingColumns) {
      this(members, allowMissingColumns, false);
    }

    public Union withMembers(List<StreamPlan> replaced) {
      return new Union(replaced, allowMissingColumns, byPosition);
    }
  }

  /** Several streams in turn. */
  public record FollowedBy(List<StreamPlan> children, boolean allowMissingColumns)
      implements Input {}

  /** A stream with no name, steps or exports. */
  public static StreamPlan of(Input input) {
    return new StreamPlan(input, null, List.of(), Node.Entries.EMPTY, Location.NOWHERE);
  }

  public StreamPlan withInput(Input replaced) {
    return new StreamPlan(replaced, name, steps, exports, location);
  }

  public StreamPlan withName(@Nullable String replaced) {
    return new StreamPlan(input, replaced, steps, exports, location);
  }

  public StreamPlan withSteps(List<Component> replaced) {
    return new StreamPlan(input, name, List.copyOf(replaced), exports, location);
  }

  /** This stream with more steps at its end. */
  public StreamPlan then(List<Component> more) {
    List<Component> all = new ArrayList<>(steps);
    all.addAll(more);
    return withSteps(all);
  }
}
