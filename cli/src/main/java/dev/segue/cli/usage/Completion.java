package dev.segue.cli.usage;

import dev.segue.spi.error.Names;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Scripts that teach a shell the commands and their flags. */
public final class Completion {
  private static final List<String> SHELLS = List.of("bash", "zsh", "fish");

  private Completion() {}

  /** The script for {@code bash}, {@code zsh} or {@code fish}. */
  public static String script(String shell) {
    return switch (shell) {
      case "bash", "zsh" -> bash();
      case "fish" -> fish();
      default -> throw Names.unknown("shell", shell, SHELLS);
    };
  }

  private static String bash() {
    CommandLine segue = new CommandLine(CommandSpec.create().mixinStandardHelpOptions(true));
    for (Command command : Command.values()) {
      segue.addSubcommand(command.spelling(), command.parser());
    }
    return AutoComplete.bash("segue", segue);
  }

  /** Written here, since picocli has no script for fish. */
  private static String fish() {
    StringBuilder script =
        new StringBuilder(
            """
        complete -c segue -n __fish_use_subcommand -l help -d 'Show the commands.'
        complete -c segue -n __fish_use_subcommand -l version -d 'Print the version.'
        complete -c segue -f -n '__fish_seen_subcommand_from completion' -a '%s'
        """
                .formatted(String.join(" ", SHELLS)));
    for (Command command : Command.values()) {
      script.append(
          "complete -c segue -f -n __fish_use_subcommand -a "
              + command.spelling()
              + described(command.meaning()));
      for (Flag flag : command.flags()) {
        String value =
            !flag.choices().isEmpty()
                ? " -xa '" + String.join(" ", flag.choices()) + "'"
                : flag.takesValue() ? " -r" : "";
        script.append(
            "complete -c segue -n '__fish_seen_subcommand_from "
                + command.spelling()
                + "' -l "
                + flag.spelling().substring(2)
                + value
                + described(flag.meaning()));
      }
    }
    return script.toString();
  }

  private static String described(String meaning) {
    return " -d '" + meaning.replace("'", "\\'") + "'\n";
  }
}
