package dev.segue.cli;

import dev.segue.cli.terminal.Style;
import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.job.Job;
import dev.segue.job.run.PlanSummary;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;

/** {@code segue check}. */
final class CheckCommand {
  private CheckCommand() {}

  static String report(Arguments arguments, Terminal terminal) {
    Settings settings = Settings.of(arguments);
    Job job = settings.load(arguments.file(arguments.operand()), terminal);
    PlanSummary plan = Settings.engine().check(job, settings.options());
    plan.warnings().forEach(terminal::warn);

    Style style = terminal.style(Terminal.Stream.OUT);
    StringBuilder text =
        new StringBuilder(style.strong("Plan") + "\n" + Style.harmless(plan.text()).indent(2));
    plan.outputs().forEach((name, columns) -> text.append(columnsOf(name, columns, style)));
    return text
        + "\n"
        + style.good(Style.harmless(arguments.operand()) + " is ready to run.")
        + "\n";
  }

  private static String columnsOf(String output, StructType columns, Style style) {
    String heading =
        output.isEmpty() ? "Output columns" : "Output columns of " + Style.harmless(output);
    StringBuilder text = new StringBuilder("\n" + style.strong(heading) + "\n");
    int width = columns.names().stream().mapToInt(String::length).max().orElse(0);
    for (Field column : columns.fields()) {
      text.append("  ")
          .append(Style.harmless(column.name()))
          .append(" ".repeat(width - column.name().length() + 2));
      text.append(style.faint(Style.harmless(column.type().toString()))).append('\n');
    }
    return text.toString();
  }
}
