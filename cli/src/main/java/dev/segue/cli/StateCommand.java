package dev.segue.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.cli.terminal.Columns;
import dev.segue.cli.terminal.Figures;
import dev.segue.cli.terminal.RowPrinter;
import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.cli.usage.Flag;
import dev.segue.job.run.StoredQuery;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** {@code segue state}. */
final class StateCommand {
  private static final int DEFAULT_TABLE_ROWS = 100;

  private StateCommand() {}

  static void print(Arguments arguments, Terminal terminal) {
    StoredQuery query = Settings.checkpoint(arguments);
    if (!arguments.laterOperands().isEmpty()) {
      printRows(query, arguments, terminal);
    } else if (arguments.has(Flag.WHERE)) {
      throw new SegueException(
          "`--where` picks rows of one step. Name it: segue state CHECKPOINT NAME.");
    } else if (arguments.has(Flag.JSON)) {
      query
          .states()
          .forEach(state -> terminal.out().println(NodeJson.compact(NodeWriter.write(state))));
    } else {
      printList(query.states(), terminal);
    }
  }

  private static void printList(List<StoredQuery.State> states, Terminal terminal) {
    Columns table = new Columns("name", "step", ">rows", ">bytes", "");
    for (StoredQuery.State state : states) {
      table.add(
          state.name(),
          state.step(),
          Figures.count(state.rows()),
          Figures.count(state.bytes()),
          requireNonNullElse(state.waitsFor(), ""));
    }
    terminal
        .out()
        .println(
            states.isEmpty()
                ? "The query has no stateful step."
                : String.join("\n", table.lines()));
  }

  private static void printRows(StoredQuery query, Arguments arguments, Terminal terminal) {
    boolean isJson = arguments.has(Flag.JSON);
    long rows =
        arguments.number(
            Flag.ROWS, 0, Long.MAX_VALUE, isJson ? Long.MAX_VALUE : DEFAULT_TABLE_ROWS);
    AtomicReference<RowPrinter> printer = new AtomicReference<>();
    query.readState(
        arguments.laterOperands().get(0),
        arguments.value(Flag.WHERE),
        columns -> {
          printer.set(
              isJson
                  ? RowPrinter.json(columns, rows, terminal.out())
                  : RowPrinter.table(columns, false, rows, terminal.out()));
          return requireNonNull(printer.get());
        },
        terminal::warn);
    requireNonNull(printer.get()).finish(0);
  }
}
