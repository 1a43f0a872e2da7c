package dev.segue.planner.analysis;

import dev.segue.model.connector.SinkDefinition;
import dev.segue.model.expression.Expression;
import dev.segue.model.expression.ExpressionPrinter;
import dev.segue.model.plan.Component;
import dev.segue.model.tree.Node;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.step.Catalog;
import dev.segue.planner.step.LoopProperties;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A plan as indented lines, with each child's columns and each step's references. */
public final class PlanPrinter {
  private final Catalog catalog;
  private final StringBuilder text = new StringBuilder();

  private PlanPrinter(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Prints a plan, and its sink if it has one. */
  public static String print(PlanNode plan, @Nullable Component sink, Catalog catalog) {
    PlanPrinter printer = new PlanPrinter(catalog);
    printer.stream(plan, "");
    if (sink != null) {
      SinkDefinition<?> definition = catalog.sink(sink.name());
      printer.line(
          "",
          "to "
              + definition.name()
              + " "
              + flow(
                  Secrets.mask(definition.respell(sink.properties()), definition.optionsType())));
    }
    return printer.text.toString();
  }

  /** How messages name a source. */
  public static String label(PlanNode.Scan scan) {
    return SourceAnalyzer.label(scan.name(), scan.definition().name());
  }

  private void stream(PlanNode plan, String indent) {
    if (plan.input() instanceof PlanNode.Scan scan) {
      component(indent, scan.definition().name(), scan.options(), scan.definition().optionsType());
    } else if (plan.input() instanceof PlanNode.Sequence sequence) {
      sequence(sequence, indent);
    } else {
      line(indent, "union");
      plan.parts().forEach(member -> stream(member, indent + "  "));
    }
    steps(plan.steps(), indent);
  }

  private void sequence(PlanNode.Sequence sequence, String indent) {
    if (sequence.children().size() == 1) {
      PlanNode.Child only = sequence.children().get(0);
      line(
          indent,
          (Outline.isPositional(only.name()) ? "from" : "from " + only.name())
              + " ("
              + only.columns().toDdl()
              + ")");
      stream(only.plan(), indent + "  ");
      return;
    }
    line(indent, "followedBy");
    for (PlanNode.Child child : sequence.children()) {
      line(indent + "  ", child.name() + " (" + child.columns().toDdl() + ")");
      stream(child.plan(), indent + "    ");
    }
  }

  private void steps(List<Step> steps, String indent) {
    for (Step step : steps) {
      if (step instanceof Step.Defined defined) {
        component(
            indent,
            defined.name(),
            defined.properties(),
            catalog.step(defined.name()).propertiesType());
      } else if (step instanceof Step.Summarise export) {
        assignments(indent, "export", export);
      } else if (step instanceof Step.Loop loop) {
        Node settings = ((Node.Entries) loop.properties().properties()).without("body");
        component(
            indent,
            "loop",
            new Rewritten(settings, loop.properties().stateReferences()),
            LoopProperties.class);
        steps(loop.body(), indent + "  ");
        assignments(indent + "  ", "update", loop.update());
        if (loop.condition() != null) {
          line(indent + "  ", "while " + ExpressionPrinter.print(loop.condition()));
        }
      } else if (step instanceof Step.Branch branch) {
        line(indent, "if " + ExpressionPrinter.print(branch.condition()));
        steps(branch.then(), indent + "  ");
        line(indent, "else");
        steps(branch.otherwise(), indent + "  ");
      }
    }
  }

  private void assignments(String indent, String verb, Step.Summarise step) {
    step.values()
        .forEach(
            (name, value) ->
                line(
                    indent,
                    verb
                        + " $"
                        + name
                        + " = "
                        + ExpressionPrinter.print(value).replace(SourceAnalyzer.COPY, "")));
  }

  private void component(String indent, String name, Rewritten properties, Class<?> type) {
    line(indent, name + " " + flow(Secrets.mask(properties.asWritten(), type)));
    if (!properties.stateReferences().isEmpty()) {
      line(indent + "  ", "stateReferences: " + properties.describe());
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
