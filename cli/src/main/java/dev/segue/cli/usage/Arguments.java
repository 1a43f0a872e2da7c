package dev.segue.cli.usage;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.storage.StoragePaths;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The words after a command's name, as picocli has read them. */
public final class Arguments {
  private final Command command;
  private final Path folder;
  private final ParseResult parsed;
  private final List<String> operands;

  private Arguments(Command command, Path folder, ParseResult parsed) {
    this.command = command;
    this.folder = folder;
    this.parsed = parsed;
    operands = parsed.matchedPositionalValue(0, List.of());
  }

  /**
   * Reads flags and operands in any order. After {@code --}, or an application's jar, all words are
   * operands.
   */
  public static Arguments parse(Command command, List<String> words, Path folder) {
    try {
      Arguments arguments =
          new Arguments(command, folder, command.parser().parseArgs(words.toArray(String[]::new)));
      if (!arguments.has(Flag.HELP)) {
        arguments.check();
      }
      return arguments;
    } catch (ParameterException e) {
      throw command.misuse(explain(e, command));
    }
  }

  public Command command() {
    return command;
  }

  /** The local file that a word names. A relative one starts at the working folder. */
  public Path file(String word) {
    return folder.resolve(word);
  }

  /** The absolute form of a path that may be in any store. */
  public String absolute(String word) {
    return StoragePaths.resolve(folder.toString(), word);
  }

  /** The command's first operand. */
  public String operand() {
    return operands.get(0);
  }

  /** The operands after that, such as what follows an application's jar. */
  public List<String> laterOperands() {
    return operands.subList(1, operands.size());
  }

  public boolean has(Flag flag) {
    return parsed.hasMatchedOption(flag.spelling());
  }

  public @Nullable String value(Flag flag) {
    return has(flag) ? values(flag).get(0) : null;
  }

  public List<String> values(Flag flag) {
    return has(flag) ? parsed.matchedOption(flag.spelling()).originalStringValues() : List.of();
  }

  /** A whole number between two bounds, both included. */
  public long number(Flag flag, long least, long most, long orElse) {
    String text = value(flag);
    if (text == null) {
      return orElse;
    } else if (text.matches("\\d{1,18}")
        && Long.parseLong(text) >= least
        && Long.parseLong(text) <= most) {
      return Long.parseLong(text);
    }
    String range =
        most == Long.MAX_VALUE ? "of " + least + " or more" : "from " + least + " to " + most;
    throw new SegueException(
        "`" + flag.spelling() + "` takes a whole number " + range + ", but got `" + text + "`.");
  }

  /** The constant that a flag names. */
  public <E extends Enum<E>> E choice(Flag flag, E orElse) {
    String text = value(flag);
    try {
      return text == null ? orElse : NodeReader.read(Node.scalar(text), orElse.getDeclaringClass());
    } catch (SegueException e) {
      throw e.within(flag.spelling());
    }
  }

  /** The values of a flag that takes {@code NAME=VALUE}. Of two with one name, the later wins. */
  public Map<String, String> pairs(Flag flag) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String pair : values(flag)) {
      int equals = pair.indexOf('=');
      if (equals < 1) {
        throw new SegueException(
            "`"
                + flag.spelling()
                + " "
                + pair
                + "` needs a name and a value: `"
                + flag.synopsis()
                + "`.");
      }
      pairs.put(pair.substring(0, equals), pair.substring(equals + 1));
    }
    return pairs;
  }

  private static String explain(ParameterException failure, Command command) {
    if (failure instanceof UnmatchedArgumentException unknown && unknown.isUnknownOption()) {
      String word = unknown.getUnmatched().get(0).replaceFirst("=.*", "");
      return "`"
          + command.spelling()
          + "` has no flag `"
          + word
          + "`."
          + Names.nearest(word, command.flags().stream().map(Flag::spelling).toList())
              .map(near -> " Did you mean `" + near + "`?")
              .orElse("");
    }
    return failure.getMessage() + ".";
  }

  private void check() {
    for (Flag flag : command.flags()) {
      if (flag.takesValue() && values(flag).contains("")) {
        throw command.misuse("`" + flag.spelling() + "` needs a value: `" + flag.synopsis() + "`.");
      }
    }
    List<String> names = has(Flag.CLASS) ? List.of("APP.jar") : command.operands();
    for (int place = 0; place < names.size(); place++) {
      if (place < operands.size()
          ? operands.get(place).isEmpty()
          : !names.get(place).startsWith("[")) {
        throw command.misuse("`" + command.spelling() + "` needs its " + names.get(place) + ".");
      }
    }
    if (operands.size() > names.size() && !has(Flag.CLASS)) {
      throw command.misuse(
          "`"
              + operands.get(names.size())
              + "` is one word too many."
              + (names.contains("PATH") ? " Put a glob in quotes." : ""));
    }
  }
}
