package dev.segue.cli.usage;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** A subcommand of {@code segue}, with its operand and its flags. */
public enum Command {
  RUN(
      "JOB",
      "Run a job file, or with --class an application.",
      EnumSet.range(Flag.PARAM, Flag.CLASS)),
  CHECK(
      "JOB",
      "Validate a job and print its plan. Writes nothing.",
      EnumSet.of(Flag.PARAM, Flag.CHECKPOINT, Flag.TRIGGER, Flag.JARS)),
  PREVIEW(
      "JOB",
      "Run a job on the start of its sources, and show its rows. Writes nothing.",
      EnumSet.of(Flag.PARAM, Flag.JARS, Flag.ROWS, Flag.JSON)),
  STATUS("CHECKPOINT", "Show where a query stands, running or not.", EnumSet.of(Flag.JSON)),
  STATE(
      "CHECKPOINT [NAME]",
      "List the stateful steps, or show one's state as rows.",
      EnumSet.of(Flag.JARS, Flag.ROWS, Flag.WHERE, Flag.JSON)),
  FORK(
      "CHECKPOINT NEW",
      "Copy a checkpoint under a new identity, running or not.",
      EnumSet.of(Flag.JARS)),
  SCHEMA("PATH", "Print the schema of a file, folder or table as DDL.", Set.of()),
  INIT(
      "PATH",
      "Write a commented job for those files or that table.",
      EnumSet.of(Flag.TOPIC, Flag.OUTPUT)),
  DEMO("", "Run the main job end to end, on a broker of its own.", Set.of()),
  BROKER(
      "",
      "Run a one-node Kafka on loopback, for trying things.",
      EnumSet.of(Flag.TOPIC, Flag.PORT)),
  COMPLETION("SHELL", "Print a completion script for bash, zsh or fish.", Set.of());

  private final String operand;
  private final String meaning;

  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  private final List<Flag> flags;

  Command(String operand, String meaning, Set<Flag> own) {
    Set<Flag> all = EnumSet.of(Flag.VERBOSE, Flag.HELP);
    all.addAll(own);
    this.operand = operand;
    this.meaning = meaning;
    this.flags = List.copyOf(all);
  }

  /** The command that is typed so; the error suggests the nearest. */
  public static Command named(String word) {
    List<String> known = new ArrayList<>();
    for (Command command : values()) {
      if (command.spelling().equals(word)) {
        return command;
      }
      known.add(command.spelling());
    }
    SegueException error = Names.unknown("command", word, known);
    if (word.matches(".*\\.(ya?ml|json)")) {
      throw error.withNote("To run a job: segue run " + word);
    }
    throw word.startsWith("-")
        ? error.withNote(
            "Only `--help` and `--version` stand alone. Other flags go after the command.")
        : error;
  }

  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The command with its operand's name: {@code run JOB}. */
  public String synopsis() {
    return (spelling() + " " + operand).strip();
  }

  public String meaning() {
    return meaning;
  }

  public List<Flag> flags() {
    return flags;
  }

  /** Its operands' names. One in brackets may be left out. */
  List<String> operands() {
    return operand.isEmpty() ? List.of() : List.of(operand.split(" "));
  }

  /**
   * A parser for this command alone. Annotations, or a model of every command, would slow each
   * start.
   */
  CommandLine parser() {
    // Every value is read as text, so spare picocli its search for Groovy and for other types.
    System.getProperties().putIfAbsent("picocli.disable.closures", "true");
    System.getProperties().putIfAbsent("picocli.converters.excludes", "java.*");
    CommandSpec spec = CommandSpec.create().name(spelling()).interpolateVariables(false);
    spec.parser().expandAtFiles(false).posixClusteredShortOptionsAllowed(false);
    for (Flag flag : flags) {
      spec.addOption(flag.option());
    }
    spec.addPositional(
        PositionalParamSpec.builder()
            .type(List.class)
            .auxiliaryTypes(String.class)
            .arity("0..*")
            .hidden(true)
            .build());
    return new CommandLine(spec);
  }

  SegueException misuse(String problem) {
    return new SegueException(problem)
        .withNote(
            "Usage: segue " + synopsis() + " [FLAGS]. See `segue " + spelling() + " --help`.");
  }
}
