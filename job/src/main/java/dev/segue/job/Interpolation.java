package dev.segue.job;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.OtherInput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Replaces <code>${name}</code> with a param's text and <code>${env:NAME}</code> with an
 * environment variable's, in the options of sources and sinks. <code>$${</code> is a plain <code>${
 * </code>. What it changes is marked verbatim, so inserted text is never scanned again.
 */
public final class Interpolation {
  private static final String ENVIRONMENT = "env:";

  private final Map<String, String> params;
  private final Map<String, String> environment;

  /** Takes {@link Params#texts} and, as a rule, {@link System#getenv()}. */
  public Interpolation(Map<String, String> params, Map<String, String> environment) {
    this.params = params;
    this.environment = environment;
  }

  /** A stream with the options of all its sources filled in, including those of joined tables. */
  public StreamPlan stream(StreamPlan stream) {
    StreamPlan.Input input = stream.input();
    if (input instanceof StreamPlan.Read read) {
      input = new StreamPlan.Read(connector(read.source()));
    } else if (input instanceof StreamPlan.Union union) {
      input = union.withMembers(streams(union.members()));
    } else if (input instanceof StreamPlan.Sql sql) {
      input = sql.withViews(this::table);
    } else if (input instanceof StreamPlan.FollowedBy sequence) {
      input =
          new StreamPlan.FollowedBy(streams(sequence.children()), sequence.allowMissingColumns());
    }
    List<Component> steps = new ArrayList<>();
    for (Component step : stream.steps()) {
      steps.add(new Component(step.name(), step(step.name(), step.properties())));
    }
    return new StreamPlan(
        input, stream.name(), List.copyOf(steps), stream.exports(), stream.location());
  }

  /** A source or sink with its options filled in. */
  public Component connector(Component connector) {
    try {
      return new Component(connector.name(), tree(connector.properties()));
    } catch (SegueException e) {
      throw e.within(connector.name());
    }
  }

  /** A tree with all its text filled in. */
  public Node tree(Node node) {
    if (node instanceof Node.Scalar scalar
        && !scalar.verbatim()
        && scalar.value() instanceof String text
        && text.contains("${")) {
      try {
        String filled = fill(text);
        return Node.verbatim(filled, node.location());
      } catch (SegueException e) {
        throw e.at(node.location());
      }
    }
    return rebuild(node, (key, child) -> tree(child));
  }

  private List<StreamPlan> streams(List<StreamPlan> streams) {
    List<StreamPlan> filled = new ArrayList<>();
    for (StreamPlan stream : streams) {
      filled.add(stream(stream));
    }
    return List.copyOf(filled);
  }

  private Node step(String name, Node properties) {
    return switch (name) {
      case "operator", "python" -> properties;
      case "loop", "if" ->
          rebuild(
              properties,
              (key, child) -> Set.of("body", "then", "else").contains(key) ? steps(child) : child);
      default ->
          rebuild(
              properties,
              (key, child) ->
                  key.equals(OtherInput.KEY) && !(child instanceof Node.Scalar)
                      ? table(child)
                      : child);
    };
  }

  private Node steps(Node steps) {
    return steps instanceof Node.Items
        ? rebuild(steps, (key, item) -> steps(item))
        : rebuild(steps, this::step);
  }

  /** A static table, or a step's other stream, with the options of its sources filled in. */
  public Node table(Node table) {
    if (table instanceof Node.Attached attached && attached.value() instanceof StreamPlan stream) {
      return new Node.Attached(stream(stream), table.location());
    }
    return rebuild(
        table,
        (key, child) ->
            key.equals("steps") ? steps(child) : key.equals("sql") ? child : tree(child));
  }

  /** Changes the children of a map or list. A list's items have an empty key. */
  private static Node rebuild(Node node, BiFunction<String, Node, Node> change) {
    if (node instanceof Node.Items list) {
      List<Node> items = new ArrayList<>();
      for (Node item : list.items()) {
        items.add(change.apply("", item));
      }
      return new Node.Items(items, node.location());
    } else if (node instanceof Node.Entries map) {
      Map<String, Node> entries = new LinkedHashMap<>();
      for (Map.Entry<String, Node> entry : map.entries().entrySet()) {
        entries.put(entry.getKey(), change.apply(entry.getKey(), entry.getValue()));
      }
      return new Node.Entries(entries, node.location());
    }
    return node;
  }

  private String fill(String text) {
    StringBuilder filled = new StringBuilder();
    int position = 0;
    while (position < text.length()) {
      if (text.startsWith(position == 0 ? "$$" : "$${", position)) {
        filled.append('$');
        position += 2;
      } else if (text.startsWith("${", position)) {
        int end = text.indexOf('}', position);
        if (end < 0) {
          throw new SegueException("a `${` has no closing `}`. Write `$${` for a plain `${`.");
        }
        filled.append(lookUp(text.substring(position + 2, end)));
        position = end + 1;
      } else {
        filled.append(text.charAt(position++));
      }
    }
    return filled.toString();
  }

  private String lookUp(String reference) {
    if (reference.startsWith(ENVIRONMENT)) {
      String name = reference.substring(ENVIRONMENT.length());
      String value = environment.get(name);
      if (value == null) {
        throw new SegueException(
            "the environment variable `" + name + "` is not set. Set it, and run again.");
      }
      return value;
    }
    String value = params.get(reference);
    if (value == null) {
      throw Names.unknown("param", reference, params.keySet())
          .withNote(
              "Write `${env:NAME}` for an environment variable, `$name` as a whole value for an export, and `$${` for a plain `${`.");
    }
    return value;
  }
}
