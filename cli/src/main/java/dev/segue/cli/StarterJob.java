package dev.segue.cli;

import dev.segue.cli.terminal.Style;
import dev.segue.spi.error.Location;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.PlainScalars;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A commented job that works as it stands. It never drops rows on a guess: where a key or a time is
 * only likely, the steps that need them are comments.
 */
record StarterJob(DataFiles files, StructType columns, @Nullable String topic) {
  private static final String COORDINATE = "kafka_";

  String text() {
    return "# The files' columns:\n"
        + columnList()
        + (topic == null ? filesAlone() : sequence(topic))
        + steps()
        + """

        to:
          parquet: {path: out}  # or json, csv, kafka, console

        # Progress and state. A run resumes from here, so no row is lost or doubled.
        checkpoint: checkpoint

        # Keep bad and late records in a folder. Without this, a bad record stops the query.
        # rejects: rejects
        """
        + (topic == null
            ? """

        # Stop when all files are read. Remove this to keep watching for new ones.
        trigger: availableNow
        """
            : "");
  }

  private String columnList() {
    StringBuilder list = new StringBuilder();
    for (Field column : columns.fields()) {
      list.append("#   ").append(oneLine(column.toString())).append('\n');
    }
    return list + "\n";
  }

  private String filesAlone() {
    return "from:\n  name: history\n  " + source() + "\n";
  }

  private String sequence(String name) {
    Optional<KafkaCoordinates> kept = KafkaCoordinates.in(columns);
    return """
        params:
          kafka: localhost:9092  # or: segue run --param kafka=HOST:PORT

        from:
          # The files are read to their end, and then the topic, with the same columns.
          followedBy:
            - name: history
              %s
            - name: live
              kafka:
                bootstrapServers: "${kafka}"
                topic: %s
                # Each partition starts at the first record that the files lack.
                startingOffsets: afterHistory
        """
            .formatted(source() + kept.map(StarterJob::historySteps).orElse(""), option(name))
        + kept.map(this::matching).orElse("");
  }

  private static String historySteps(KafkaCoordinates kept) {
    String steps =
        """
        steps:
          # %s kept each record's place in the topic.
          - withColumn: {%s}
          - drop: [%s]
        """
            .formatted(
                kept.writer(),
                assignments(kept, part -> option(kept.expressionOf(part))),
                kept.columns().stream().map(StarterJob::option).collect(Collectors.joining(", ")));
    return "\n" + steps.indent(6).stripTrailing();
  }

  private String matching(KafkaCoordinates kept) {
    return """
          matchBy: [%s]
          schema: %s
        steps:
          - withColumn: {%s}
        """
        .formatted(
            kept.parts().stream().map(part -> COORDINATE + part).collect(Collectors.joining(", ")),
            option(ownColumns().toDdl()),
            assignments(kept, part -> "_" + part))
        .indent(6);
  }

  private static String assignments(KafkaCoordinates kept, UnaryOperator<String> value) {
    return kept.parts().stream()
        .map(part -> COORDINATE + part + ": " + value.apply(part))
        .collect(Collectors.joining(", "));
  }

  private String steps() {
    String key =
        ownColumns().names().stream()
            .filter(name -> name.matches("(?i)(.*[_ ])?(id|uuid|key)"))
            .findFirst()
            .orElse("KEY_COLUMN");
    return """

        steps:
          # Expressions are Spark SQL's. Quote one that holds a comma.
          # - filter: %s
          # To drop rows that come twice, name the event time and the columns that identify a row:
          # - watermark: {column: %s, delay: 10 minutes}
          # - dropDuplicatesWithinWatermark: {keys: [%s]}
        """
        .formatted(
            quoted(Field.quote(ownColumns().name(0)) + " is not null"),
            quoted(timeColumn().orElse("TIME_COLUMN")),
            quoted(key));
  }

  /** The columns that the topic has too, if there are any. */
  private StructType ownColumns() {
    List<String> added =
        KafkaCoordinates.in(columns).map(KafkaCoordinates::columns).orElse(List.of());
    List<Field> own =
        columns.fields().stream().filter(column -> !added.contains(column.name())).toList();
    return own.isEmpty() ? columns : new StructType(own);
  }

  private String source() {
    return files.format() + ": {path: " + option(files.path()) + "}";
  }

  private Optional<String> timeColumn() {
    return ownColumns().fields().stream()
        .filter(column -> column.type().isTimestamp())
        .map(Field::name)
        .findFirst();
  }

  /** Text as a source's option, in which {@code $} would start a reference. */
  private static String option(String text) {
    return quoted(
        text.startsWith("$")
            ? "$$" + text.substring(1).replace("${", "$${")
            : text.replace("${", "$${"));
  }

  private static String quoted(String text) {
    boolean isPlain =
        text.matches("[\\w./][\\w./() -]*(?<! )")
            && PlainScalars.read(text, Location.NOWHERE).value() instanceof String;
    return isPlain ? text : NodeJson.compact(Node.scalar(text));
  }

  private static String oneLine(String text) {
    return Style.harmless(text).replace("\n", "\\n");
  }
}
