package dev.segue.api;

import dev.segue.api.internal.EngineValues;
import dev.segue.job.StreamPlan;
import dev.segue.spi.error.Location;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.option.Slot;
import dev.segue.spi.step.Component;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a builder's arguments as the trees that a job file would hold. */
final class PropertyTrees {
  private PropertyTrees() {}

  /** A name, which is never taken for a reference. */
  static Node text(String text) {
    return Node.verbatim(text, Location.NOWHERE);
  }

  static Node texts(Collection<String> texts) {
    return items(texts.stream().map(PropertyTrees::text).toList());
  }

  /** Plain columns, or variables that name them. */
  static Node names(Stream<Column> columns) {
    return items(columns.map(PropertyTrees::name).toList());
  }

  private static Node name(Column column) {
    if (column.expression() instanceof Expression.ColumnReference reference) {
      return text(reference.name());
    } else if (column.expression() instanceof Expression.Member member
        && member.base() instanceof Expression.ColumnReference alias) {
      return text(alias.name() + "." + member.name());
    } else if (column.expression() instanceof Expression.Variable) {
      return data(column);
    }
    throw new AnalysisException("expected a column, but found the expression `" + column + "`");
  }

  static Node expression(Column column) {
    return attached(column.value());
  }

  /** Expressions with their aliases. */
  static Node expressions(Column... columns) {
    return items(Arrays.stream(columns).map(column -> attached(column.expression())).toList());
  }

  /** A constant of exactly its Java type, or a variable. */
  static Node data(@Nullable Object value) {
    Column column = Column.of(value);
    if (column.value() instanceof Expression.Variable variable) {
      return Node.scalar("$" + variable.name());
    } else if (column.value() instanceof Expression.Literal literal) {
      return literal.value() instanceof String text ? text(text) : attached(literal);
    }
    throw new AnalysisException(
        "expected a constant or a variable, but found the expression `" + column + "`");
  }

  /**
   * A value as a job file would spell it, so that the text {@code $name} is a reference. A record
   * holds data.
   */
  static Node option(@Nullable Object value) {
    return tree(value, Node::scalar);
  }

  /** Sets an option, in place of any whose key differs only in letter case. */
  static void putOption(Map<String, Node> options, String key, Object value) {
    options.keySet().removeIf(key::equalsIgnoreCase);
    options.put(key, option(value));
  }

  static Node.Entries entries(Map<String, Node> entries) {
    return new Node.Entries(entries, Location.NOWHERE);
  }

  static Node.Entries entry(String key, Node value) {
    return Node.Entries.EMPTY.with(key, value);
  }

  static <V> Node.Entries entries(Map<String, V> values, Function<V, Node> write) {
    Map<String, Node> entries = new LinkedHashMap<>();
    inOrder(values).forEach(entry -> entries.put(entry.getKey(), write.apply(entry.getValue())));
    return entries(entries);
  }

  /**
   * A map's entries in its own order, or by key if it has none. That of {@code Map.of} changes from
   * one run to the next, and would take columns and the layout of state with it.
   */
  static <K, V> Stream<Map.Entry<K, V>> inOrder(Map<K, V> map) {
    Stream<Map.Entry<K, V>> entries = map.entrySet().stream();
    return map.entrySet().spliterator().hasCharacteristics(Spliterator.ORDERED)
        ? entries
        : entries.sorted(Comparator.comparing(entry -> String.valueOf(entry.getKey())));
  }

  /** The steps by which one stream extends another. */
  static Node addedSteps(StreamPlan base, StreamPlan extended) {
    List<Component> added = extended.steps().stream().skip(base.steps().size()).toList();
    if (!extended.equals(base.then(added))) {
      throw new AnalysisException(
          "the body of a loop or a branch may only add steps to the stream that it is given");
    }
    return steps(added);
  }

  private static Node steps(List<Component> steps) {
    return items(steps.stream().<Node>map(step -> entry(step.name(), step.properties())).toList());
  }

  static Node keys(List<String> keys) {
    return keys.isEmpty() ? Node.Entries.EMPTY : entry("keys", texts(keys));
  }

  static StreamPlan namingLastStep(StreamPlan plan, String name) {
    int last = plan.steps().size() - 1;
    if (last < 0 || !(plan.steps().get(last).properties() instanceof Node.Entries properties)) {
      throw new AnalysisException(
          "`stateName` follows a step that keeps state, such as an aggregate");
    }
    return plan.withSteps(plan.steps().subList(0, last))
        .then(
            List.of(
                new Component(plan.steps().get(last).name(), properties.with("name", text(name)))));
  }

  static Node table(StreamPlan table) {
    if (!(table.input() instanceof StreamPlan.Read read)) {
      throw new AnalysisException(
          "join: the table must be read from one path, but this one is a union or a sequence");
    }
    Node.Entries source = entry(read.source().name(), read.source().properties());
    return table.steps().isEmpty() ? source : source.with("steps", steps(table.steps()));
  }

  static Node attached(Object value) {
    return new Node.Attached(value, Location.NOWHERE);
  }

  private static Node items(List<Node> items) {
    return new Node.Items(items, Location.NOWHERE);
  }

  private static Node tree(@Nullable Object value, Function<String, Node> text) {
    if (value instanceof String string) {
      return text.apply(string);
    } else if (value instanceof Path || value instanceof File || value instanceof URI) {
      return text(value.toString());
    } else if (value instanceof Column column) {
      return column.value() instanceof Expression.Variable
              || column.value() instanceof Expression.Literal
          ? data(column)
          : attached(column.expression());
    } else if (value instanceof Optional<?> optional) {
      return tree(optional.orElse(null), text);
    } else if (value instanceof Object[] array) {
      return tree(Arrays.asList(array), text);
    } else if (value instanceof Collection<?> list) {
      return items(list.stream().map(item -> tree(item, text)).toList());
    } else if (value instanceof Map<?, ?> map) {
      Map<String, Node> entries = new LinkedHashMap<>();
      inOrder(map)
          .forEach(
              entry -> entries.put(String.valueOf(entry.getKey()), tree(entry.getValue(), text)));
      return entries(entries);
    } else if (value instanceof Record) {
      Map<String, Node> entries = new LinkedHashMap<>();
      Slot.of(value.getClass())
          .forEach(
              slot ->
                  entries.put(
                      slot.key(), tree(EngineValues.component(value, slot), PropertyTrees::text)));
      return entries(entries);
    }
    return single(value);
  }

  private static Node single(@Nullable Object value) {
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Enum<?>
        || value instanceof Duration
        || value instanceof ZoneId
        || value instanceof Schema
        || value instanceof Character) {
      return NodeWriter.write(value);
    }
    return value instanceof Temporal
            || value instanceof Period
            || value instanceof java.util.Date
            || value instanceof byte[]
        ? data(value)
        : attached(value);
  }
}
