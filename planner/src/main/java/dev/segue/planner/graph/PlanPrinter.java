package dev.segue.planner.graph;

import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.context.Catalog;
import dev.segue.planner.context.Secrets;
import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.SinkDefinition;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.OtherInput;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A plan as indented lines, with each child's columns and each step's references. A named stream or
 * table is printed once, before what reads it.
 */
public final class PlanPrinter {
  private static final String INDENT = "  ";

  private final PlanGraph plan;
  private final Catalog catalog;
  private final StringBuilder text = new StringBuilder();

  private PlanPrinter(PlanGraph plan, Catalog catalog) {
    this.plan = plan;
    this.catalog = catalog;
  }

  public static String print(PlanGraph plan, Catalog catalog) {
    PlanPrinter printer = new PlanPrinter(plan, catalog);
    for (PlanNode named : plan.nodes(Operation.Named.class)) {
      printer.line("", title(named) + ":");
      printer.chain(named.input(), INDENT);
    }
    for (PlanNode root : plan.roots()) {
      String name = root.operation() instanceof Operation.Write write ? write.output().name() : "";
      if (!name.isEmpty()) {
        printer.line("", "output " + name + ":");
      }
      printer.chain(root, name.isEmpty() ? "" : INDENT);
    }
    return printer.text.toString();
  }

  private static String title(PlanNode named) {
    return (named.output().bounded() ? "table " : "stream ")
        + named.operation(Operation.Named.class).name();
  }

  /**
   * Prints the nodes that lead to one along its first inputs, from the one where that line starts.
   */
  private void chain(PlanNode last, String indent) {
    Deque<PlanNode> steps = new ArrayDeque<>();
    PlanNode first = last;
    for (PlanNode before = before(first); before != null; before = before(first)) {
      steps.push(first);
      first = before;
    }
    start(first, indent);
    steps.forEach(step -> step(step, indent));
  }

  private @Nullable PlanNode before(PlanNode node) {
    Operation operation = node.operation();
    if (operation instanceof Operation.Loop loop) {
      return plan.node(loop.bodyInput()).input();
    } else if (operation instanceof Operation.Choice choice) {
      return plan.node(choice.bodyInput()).input();
    }
    return operation instanceof Operation.Apply
            || operation instanceof RowStep
            || operation instanceof Operation.Write
        ? node.input()
        : null;
  }

  private void start(PlanNode node, String indent) {
    Operation operation = node.operation();
    if (operation instanceof Operation.Scan scan) {
      component(indent, scan.definition().name(), scan.options(), scan.definition().optionsType());
    } else if (operation instanceof Operation.TableScan scan) {
      SourceDefinition<?> definition = scan.source().definition();
      component(indent, definition.name(), scan.options(), definition.optionsType());
    } else if (operation instanceof Operation.Sequence sequence) {
      sequence(sequence, node, indent);
    } else if (operation instanceof Operation.Named) {
      line(indent, title(node));
    } else if (operation instanceof Operation.Union) {
      line(indent, "union");
      node.inputs().forEach(member -> chain(member, indent + INDENT));
    }
  }

  private void sequence(Operation.Sequence sequence, PlanNode node, String indent) {
    if (sequence.children().size() == 1) {
      Operation.Child only = sequence.children().get(0);
      line(
          indent,
          (only.name().startsWith("#") ? "from" : "from " + only.name())
              + " ("
              + only.columns().toDdl()
              + ")");
      chain(node.input(), indent + INDENT);
      return;
    }
    line(indent, "followedBy");
    for (int index = 0; index < node.inputs().size(); index++) {
      Operation.Child child = sequence.children().get(index);
      line(indent + INDENT, child.name() + " (" + child.columns().toDdl() + ")");
      chain(node.inputs().get(index), indent + INDENT + INDENT);
    }
  }

  private void step(PlanNode node, String indent) {
    Operation operation = node.operation();
    if (operation instanceof Operation.Apply apply) {
      apply(apply.step(), node, indent);
    } else if (operation instanceof Summarise summary) {
      boolean updates =
          plan.consumers(node).stream()
              .anyMatch(consumer -> consumer.operation() instanceof Operation.Loop);
      summary
          .values()
          .forEach(
              (name, value) ->
                  line(
                      indent,
                      (updates ? "update $" : "export $")
                          + name
                          + " = "
                          + ExpressionPrinter.print(value).replace(Summarise.COPY, "")));
    } else if (operation instanceof Operation.Loop loop) {
      component(
          indent, LoopProperties.NAME, without("body", loop.properties()), LoopProperties.class);
      chain(node.input(), indent + INDENT);
      if (loop.condition() != null) {
        line(indent + INDENT, "while " + ExpressionPrinter.print(loop.condition()));
      }
    } else if (operation instanceof Operation.Choice choice) {
      line(indent, "if " + ExpressionPrinter.print(choice.condition()));
      chain(node.inputs().get(0), indent + INDENT);
      line(indent, "else");
      chain(node.inputs().get(1), indent + INDENT);
    } else if (operation instanceof Operation.Write write) {
      SinkDefinition<?> sink = catalog.sink(write.output().to().name());
      line(
          indent,
          "to "
              + sink.name()
              + " "
              + flow(
                  Secrets.mask(
                      OptionKeys.respell(sink, write.output().to().properties()),
                      sink.optionsType())));
    }
  }

  private void apply(Step step, PlanNode node, String indent) {
    boolean hasOther = node.inputs().size() > 1;
    component(
        indent,
        step.name(),
        hasOther ? without(OtherInput.KEY, step.properties()) : step.properties(),
        catalog.step(step.name()).propertiesType());
    List<String> dropped =
        step.request().unused().stream()
            .filter(column -> node.derivation(0, column) instanceof Lineage.Computed)
            .mapToObj(node.output().schema()::name)
            .toList();
    if (!dropped.isEmpty()) {
      line(indent + INDENT, "unused, so not computed: " + String.join(", ", dropped));
    }
    if (hasOther) {
      line(indent + INDENT, OtherInput.KEY);
      chain(node.inputs().get(1), indent + INDENT + INDENT);
    }
  }

  private static Rewritten without(String key, Rewritten properties) {
    return new Rewritten(
        ((Node.Entries) properties.properties()).without(key), properties.stateReferences());
  }

  private void component(String indent, String name, Rewritten properties, Class<?> type) {
    line(indent, name + " " + flow(Secrets.mask(properties.asWritten(), type)));
    if (!properties.stateReferences().isEmpty()) {
      line(indent + INDENT, "stateReferences: " + properties.describe());
    }
  }

  /** A tree in YAML's one-line style, for reading and not for parsing. */
  public static String flow(Node node) {
    if (node instanceof Node.Entries map) {
      return map.entries().entrySet().stream()
          .map(entry -> entry.getKey() + ": " + flow(entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    } else if (node instanceof Node.Items list) {
      return list.items().stream()
          .map(PlanPrinter::flow)
          .collect(Collectors.joining(", ", "[", "]"));
    } else if (node instanceof Node.Attached attached) {
      return attached.value() instanceof Expression expression
          ? ExpressionPrinter.print(expression)
          : "(Java)";
    }
    return ((Node.Scalar) node).text();
  }

  private void line(String indent, String content) {
    text.append(indent).append(content.replaceAll("\\s*\\R\\s*", " ")).append('\n');
  }
}
