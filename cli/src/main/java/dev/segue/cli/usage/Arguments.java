package dev.segue.cli.usage;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.StoragePaths;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The words after a command's name. They are read by hand, because a reflective parser would take a
 * fifth of a small job's whole time.
 */
public final class Arguments {
  private final Command command;
  private final Path folder;
  private final Map<Flag, List<String>> flags = new EnumMap<>(Flag.class);
  private final List<String> operands = new ArrayList<>();

  private Arguments(Command command, Path folder) {
    this.folder = folder;
    this.command = command;
  }

  /**
   * Reads flags and operands in any order. After {@code --}, or an application's jar, all words are
   * operands.
   */
  public static Arguments parse(Command command, List<String> words, Path folder) {
    Arguments arguments = new Arguments(command, folder);
    Deque<String> rest = new ArrayDeque<>(words);
    while (!rest.isEmpty() && !(arguments.has(Flag.CLASS) && !arguments.operands.isEmpty())) {
      String word = rest.pop();
      if (word.equals("--")) {
        break;
      } else if (word.startsWith("-") && word.length() > 1) {
        arguments.readFlag(word.equals("-h") ? Flag.HELP.spelling() : word, rest);
      } else {
        arguments.operands.add(word);
      }
    }
    arguments.operands.addAll(rest);
    if (!arguments.has(Flag.HELP)) {
      arguments.checkOperands();
    }
    return arguments;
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

  /** The command's one operand. */
  public String operand() {
    return operands.get(0);
  }

  /** What follows an application's jar. */
  public List<String> passedOn() {
    return operands.subList(1, operands.size());
  }

  public boolean has(Flag flag) {
    return flags.containsKey(flag);
  }

  public @Nullable String value(Flag flag) {
    return has(flag) ? values(flag).get(0) : null;
  }

  public List<String> values(Flag flag) {
    return flags.getOrDefault(flag, List.of());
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

  private void readFlag(String word, Deque<String> rest) {
    int equals = word.indexOf('=');
    Flag flag = flagNamed(equals < 0 ? word : word.substring(0, equals));
    String value = equals < 0 ? "" : word.substring(equals + 1);
    if (flag.takesValue() && equals < 0 && !rest.isEmpty() && !rest.getFirst().startsWith("--")) {
      value = rest.pop();
    }
    if (flag.takesValue() == value.isEmpty()) {
      throw misuse(
          "`"
              + flag.spelling()
              + (flag.takesValue()
                  ? "` needs a value: `" + flag.synopsis() + "`."
                  : "` takes no value."));
    } else if (has(flag) && !flag.isRepeatable()) {
      throw misuse("`" + flag.spelling() + "` is given twice.");
    }
    flags.putIfAbsent(flag, new ArrayList<>());
    values(flag).add(value);
  }

  private Flag flagNamed(String word) {
    List<String> known = new ArrayList<>();
    for (Flag flag : command.flags()) {
      if (flag.spelling().equals(word)) {
        return flag;
      }
      known.add(flag.spelling());
    }
    String advice =
        Names.nearest(word, known).map(near -> " Did you mean `" + near + "`?").orElse("");
    throw misuse("`" + command.spelling() + "` has no flag `" + word + "`." + advice);
  }

  private void checkOperands() {
    int wanted = command.operand().isEmpty() ? 0 : 1;
    if (operands.size() < wanted || (wanted > 0 && operand().isEmpty())) {
      throw misuse(
          "`"
              + command.spelling()
              + "` needs its "
              + (has(Flag.CLASS) ? "APP.jar" : command.operand())
              + ".");
    } else if (operands.size() > wanted && !has(Flag.CLASS)) {
      throw misuse(
          "`"
              + operands.get(wanted)
              + "` is one word too many."
              + (command.operand().equals("PATH") ? " Put a glob in quotes." : ""));
    }
  }

  private SegueException misuse(String problem) {
    return new SegueException(problem)
        .withNote(
            "Usage: segue "
                + command.synopsis()
                + " [FLAGS]. See `segue "
                + command.spelling()
                + " --help`.");
  }
}
