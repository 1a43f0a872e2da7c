package dev.segue.cli.usage;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The text of {@code --help}. */
public final class Help {
  private Help() {}

  /** The list of commands. */
  public static String overview() {
    Map<String, String> rows = new LinkedHashMap<>();
    for (Command command : Command.values()) {
      rows.put(command.synopsis(), command.meaning());
    }
    rows.put("--version", "Print the version.");
    rows.put("COMMAND --help", "Show a command's flags.");
    return """
        Segue runs one query over history in files, then live Kafka data, exactly once.

        Usage: segue COMMAND [FLAGS]

        %s
        Start with `segue demo`, or with `segue init PATH` for files of your own.
        Exit status: 0 when done or stopped cleanly, 1 for a failure while running,
        2 when refused before any batch, 75 when a broker or store did not answer.
        SEGUE_JAVA_OPTS adds JVM options.
        """
        .formatted(table(rows));
  }

  /** One command's usage and flags. */
  public static String of(Command command) {
    Map<String, String> rows = new LinkedHashMap<>();
    command.flags().forEach(flag -> rows.put(flag.synopsis(), flag.meaning()));
    String application =
        command.flags().contains(Flag.CLASS)
            ? "       segue run [FLAGS] --class MAIN APP.jar [ARGS]\n"
            : "";
    return "%s\n\nUsage: segue %s [FLAGS]\n%s\n%s"
        .formatted(command.meaning(), command.synopsis(), application, table(rows));
  }

  private static CommandLine.Help.TextTable table(Map<String, String> rows) {
    return new CommandLine.Help(
            CommandSpec.create(), CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
        .createTextTable(rows);
  }
}
