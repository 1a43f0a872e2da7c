package dev.segue.cli.usage;

import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.OptionSpec;

/** An option of some command. */
public enum Flag {
  PARAM("NAME=VALUE", "Set one of the job's params. Repeatable."),
  CHECKPOINT("DIR", "Use this checkpoint in place of the job's."),
  TRIGGER("T", "Use this trigger: availableNow, or a duration."),
  MAX_BATCHES("N", "Stop cleanly after this run has committed N batches."),
  FINISH("", "Read what is there, close every window, and mark the checkpoint finished."),
  THREADS("N", "Work on N threads. Default: all cores."),
  STATE("memory|rocksdb", "Where to keep state. Default: memory."),
  PROGRESS("FILE", "Append one JSON line a batch."),
  LOG("text|json", "Write standard error as lines of text, or one JSON object a line."),
  UI("[HOST:]PORT", "Serve a status page and /metrics; on loopback unless a host is given."),
  JARS("A,B", "Jars with your operators and connectors."),
  MASTER("URL", "Run the tasks on a Spark cluster. Default: $SEGUE_MASTER."),
  CONF("K=V", "A Spark property for --master. Repeatable."),
  CLASS("MAIN", "Run this class of APP.jar. What follows the jar goes to it."),
  ROWS("N", "Show at most N rows. Default: 20 of each output, or 100 of a state's table."),
  WHERE("EXPRESSION", "Show only the rows for which this holds."),
  JSON("", "Print JSON."),
  TOPIC("T", "The Kafka topic that follows the files, or that the broker creates."),
  OUTPUT("FILE", "Write the job here, or with - to standard output. Default: job.yaml."),
  PORT("N", "Listen on this port. Default: 9092."),
  VERBOSE("", "Show logs and stack traces."),
  HELP("", "Show this help.");

  private final String valueName;
  private final String meaning;

  Flag(String valueName, String meaning) {
    this.valueName = valueName;
    this.meaning = meaning;
  }

  /** The flag as it is typed: {@code --max-batches}. */
  public String spelling() {
    return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The flag with its value's name: {@code --max-batches N}. */
  public String synopsis() {
    return takesValue() ? spelling() + " " + valueName : spelling();
  }

  public String meaning() {
    return meaning;
  }

  boolean takesValue() {
    return !valueName.isEmpty();
  }

  /** The values that a shell offers for it. */
  List<String> choices() {
    return this == TRIGGER
        ? List.of("availableNow")
        : valueName.contains("|") ? List.of(valueName.split("\\|")) : List.of();
  }

  OptionSpec option() {
    OptionSpec.Builder option =
        (this == HELP ? OptionSpec.builder("-h", spelling()) : OptionSpec.builder(spelling()))
            .description(meaning);
    if (!takesValue()) {
      return option.arity("0").build();
    } else if (this == CLASS) {
      option.preprocessor(
          (words, command, self, info) -> {
            command.parser().stopAtPositional(true);
            return false;
          });
    }
    if (!choices().isEmpty()) {
      option.completionCandidates(choices());
    }
    return option
        .paramLabel(valueName)
        .type(this == PARAM || this == CONF || this == JARS ? String[].class : String.class)
        .build();
  }
}
