package dev.segue.cli.usage;

import dev.segue.spi.error.Names;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Scripts that teach a shell the commands and their flags. */
public final class Completion {
  private static final List<String> SHELLS = List.of("bash", "zsh", "fish");
  private static final Map<Flag, String> CHOICES =
      Map.of(Flag.STATE, "memory rocksdb", Flag.TRIGGER, "availableNow");

  private Completion() {}

  /** The script for {@code bash}, {@code zsh} or {@code fish}. */
  public static String script(String shell) {
    return switch (shell) {
      case "bash" -> bash();
      case "zsh" -> "autoload -U +X bashcompinit && bashcompinit\n" + bash();
      case "fish" -> fish();
      default -> throw Names.unknown("shell", shell, SHELLS);
    };
  }

  private static String bash() {
    StringJoiner commands = new StringJoiner(" ");
    StringBuilder cases = new StringBuilder();
    for (Flag flag : new TreeSet<>(CHOICES.keySet())) {
      cases.append(bashCase("*:" + flag.spelling() + ":*", CHOICES.getOrDefault(flag, "")));
    }
    for (Command command : Command.values()) {
      commands.add(command.spelling());
      cases.append(
          bashCase(
              command.spelling() + ":*:-*",
              command.flags().stream().map(Flag::spelling).collect(Collectors.joining(" "))));
    }
    cases.append(bashCase(Command.COMPLETION.spelling() + ":*", String.join(" ", SHELLS)));
    return """
        _segue() {
          local word=${COMP_WORDS[COMP_CWORD]} choices=
          case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD-1]}:$word in
        %s  esac
          [[ $COMP_CWORD == 1 ]] && choices='%s --help --version'
          COMPREPLY=($(compgen -W "$choices" -- "$word"))
        }
        complete -o default -F _segue segue
        """
        .formatted(cases, commands);
  }

  private static String bashCase(String pattern, String choices) {
    return "    " + pattern + ") choices='" + choices + "' ;;\n";
  }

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
            CHOICES.containsKey(flag)
                ? " -xa '" + CHOICES.get(flag) + "'"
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
