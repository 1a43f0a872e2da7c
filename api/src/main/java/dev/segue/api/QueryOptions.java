package dev.segue.api;

import static java.util.Objects.requireNonNullElse;

import dev.segue.job.Params;
import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Separates a writer's options into those of the whole query and those of its sink. */
record QueryOptions(
    @Nullable String queryName,
    @Nullable String checkpointLocation,
    @Nullable String rejects,
    @Nullable Duration retryFor,
    @Nullable String trigger,
    @Nullable OutputMode outputMode,
    @Property(value = "The sink's options.", shape = Property.Shape.REST) Node.Entries sink) {
  private static final List<String> KEYS =
      List.of("queryName", "checkpointLocation", "rejects", "retryFor", "trigger", "outputMode");

  static final String FINISH = "finish";

  static final QueryOptions NONE =
      new QueryOptions(null, null, null, null, null, null, Node.Entries.EMPTY);

  /** An option's key, in its usual spelling if it is one of the query's. */
  static String spell(String key) {
    return key.equalsIgnoreCase("checkpoint")
        ? "checkpointLocation"
        : KEYS.stream().filter(key::equalsIgnoreCase).findFirst().orElse(key);
  }

  /**
   * Reads a writer's options. No later step binds the query's own, so a param among them is looked
   * up here.
   */
  static QueryOptions read(Node.Entries options, Params params) {
    Node.Entries bound = options;
    for (String key : KEYS) {
      Node given = options.get(key);
      if (given != null) {
        bound = bound.with(key, bind(key, given, params));
      }
    }
    return NodeReader.read(bound, QueryOptions.class);
  }

  /** An option of the sink in any letter case, or the param that it refers to. */
  @Nullable Node sinkOption(String key, Params params) {
    Node given = OptionKeys.rename(sink, key, key).get(key);
    return given == null ? null : bind(key, given, params);
  }

  private static Node bind(String key, Node option, Params params) {
    String param =
        option instanceof Node.Scalar scalar && !scalar.verbatim()
            ? Expression.Variable.nameIn(scalar.text())
            : null;
    if (param == null) {
      return option;
    }
    Expression.Literal value = params.values().get(param);
    if (value == null) {
      throw Names.unknown("param", param, params.values().keySet()).within(key);
    }
    return PropertyTrees.attached(value);
  }

  /** Whether it sets something that all outputs of a query share. */
  boolean setsWholeQuery() {
    return checkpointLocation != null || rejects != null || retryFor != null || trigger != null;
  }

  boolean finishes() {
    return FINISH.equals(trigger);
  }

  OutputMode mode() {
    return requireNonNullElse(outputMode, OutputMode.APPEND);
  }

  /** The trigger, or else the launcher's. */
  dev.segue.job.Trigger triggerOr(dev.segue.job.@Nullable Trigger otherwise) {
    if (finishes()) {
      return new dev.segue.job.Trigger.AvailableNow();
    }
    try {
      return trigger == null
          ? requireNonNullElse(otherwise, new dev.segue.job.Trigger.Automatic())
          : dev.segue.job.Trigger.parse(trigger);
    } catch (SegueException e) {
      throw e.within("trigger");
    }
  }
}
