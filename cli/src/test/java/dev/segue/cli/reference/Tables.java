package dev.segue.cli.reference;

import dev.segue.cli.usage.Command;
import dev.segue.cli.usage.Flag;
import dev.segue.planner.jobfile.JobProperties;
import dev.segue.planner.jobfile.StreamProperties;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.option.Slot;
import dev.segue.spi.step.OtherInput;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The manual's reference tables, made from the definitions. */
final class Tables {
  private Tables() {}

  static String named(String name) {
    return switch (name) {
      case "job" -> keys(JobProperties.class);
      case "stream" -> keys(StreamProperties.class);
      case "sources" -> sections(Definition.sources(), " source");
      case "steps" -> sections(Definition.steps(), "");
      case "sinks" -> sections(Definition.sinks(), " sink");
      case "commands" ->
          table(
              Stream.of(Command.values())
                  .map(command -> row(code("segue " + command.synopsis()), command.meaning())),
              "command",
              "does");
      case "flags" ->
          table(
              Stream.of(Flag.values())
                  .map(flag -> row(code(flag.synopsis()), commandsOf(flag), flag.meaning())),
              "flag",
              "of",
              "meaning");
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static String sections(List<Definition> definitions, String kind) {
    StringJoiner sections = new StringJoiner("\n");
    for (int i = 0; i < definitions.size(); i++) {
      Definition definition = definitions.get(i);
      String meaning = definition.meaning().isEmpty() ? "" : definition.meaning() + "\n\n";
      sections.add(
          "### "
              + code(definition.name())
              + kind
              + "\n\n"
              + meaning
              + ownKeys(definition, definitions.subList(0, i)));
    }
    return sections.toString();
  }

  /** Its keys, less those of the largest earlier table that it includes. */
  private static String ownKeys(Definition definition, List<Definition> earlier) {
    List<String> rows = rows("", definition.properties()).toList();
    Optional<Definition> base =
        earlier.stream()
            .filter(other -> rows.containsAll(rows("", other.properties()).toList()))
            .max(Comparator.comparing(other -> rows("", other.properties()).count()));
    if (base.isEmpty()) {
      return keys(definition.properties());
    }
    List<String> more = new ArrayList<>(rows);
    more.removeAll(rows("", base.get().properties()).toList());
    return "It has the keys of "
        + code(base.get().name())
        + (more.isEmpty()
            ? ".\n"
            : ", and:\n\n" + table(more.stream(), "key", "meaning", "default"));
  }

  private static String keys(Class<?> record) {
    return table(rows("", record), "key", "meaning", "default");
  }

  private static Stream<String> rows(String prefix, Class<?> record) {
    return Definition.slots(record).stream()
        .flatMap(
            slot -> {
              Class<?> type = Slot.classOf(slot.type());
              String choices =
                  type.isEnum()
                      ? Stream.of(type.getEnumConstants())
                          .map(choice -> code(Scalars.spell((Enum<?>) choice)))
                          .collect(Collectors.joining(", ", " One of ", "."))
                      : "";
              Stream<String> own =
                  Stream.of(
                      row(
                          key(prefix, slot),
                          slot.meaning() + (choicesAreNamed(slot, type) ? "" : choices),
                          orElse(slot)));
              boolean hasKeys =
                  type.isRecord()
                      && !Scalars.handles(type)
                      && !Node.class.isAssignableFrom(type)
                      && type != OtherInput.class;
              return hasKeys ? Stream.concat(own, rows(prefix + slot.key() + ".", type)) : own;
            });
  }

  private static boolean choicesAreNamed(Slot slot, Class<?> type) {
    return type.isEnum()
        && Stream.of(type.getEnumConstants())
            .allMatch(choice -> slot.meaning().contains(code(Scalars.spell((Enum<?>) choice))));
  }

  private static String key(String prefix, Slot slot) {
    return switch (slot.shape()) {
      case WHOLE -> "the whole value";
      case REST -> "any other";
      case SHORTHAND -> code(prefix + slot.key()) + ", or the whole value";
      default -> code(prefix + slot.key());
    };
  }

  private static String orElse(Slot slot) {
    return slot.isRequired()
        ? "required"
        : slot.orElse().matches("|\\[]|\\{}") ? "" : code(slot.orElse());
  }

  private static String commandsOf(Flag flag) {
    List<String> commands =
        Stream.of(Command.values())
            .filter(command -> command.flags().contains(flag))
            .map(command -> code(command.spelling()))
            .toList();
    return commands.size() == Command.values().length ? "all" : String.join(", ", commands);
  }

  private static String table(Stream<String> rows, String... headings) {
    return row(headings)
        + "|---".repeat(headings.length)
        + "|\n"
        + rows.collect(Collectors.joining());
  }

  private static String row(String... cells) {
    return Stream.of(cells)
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  private static String code(String text) {
    return "`" + text + "`";
  }
}
