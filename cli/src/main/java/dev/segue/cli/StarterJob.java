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
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A commented job that works as it stands. It never drops rows on a guess: where a key or a time is
 * only likely, the steps that need them are comments.
 *
 * @param fromFolders the columns that {@code key=value} folders give
 * @param suffix ends the names of the folders that it writes
 */
record StarterJob(
    String path,
    String format,
    StructType columns,
    List<String> fromFolders,
    @Nullable EventTimeColumn time,
    @Nullable String topic,
    String suffix) {
  private static final Pattern ARCHIVERS_FOLDER =
      Pattern.compile(
          "(?i)_?(year|month|day|hour|minute|date|dt|ds|hr|yyyy|mm|dd|hh|partition|topic)");
  private static final String COORDINATE = "kafka_";

  String text() {
    return "# The files' columns:\n"
        + columnList()
        + (topic == null ? filesAlone() : sequence(topic))
        + steps()
        + """

        to:
          parquet: {path: out%1$s}  # or json, csv, kafka, console

        # Progress and state. A run resumes from here, so no row is lost or doubled.
        checkpoint: checkpoint%1$s

        # Keep bad and late records in a folder. Without this, a bad record stops the query.
        # rejects: rejects%1$s
        """
            .formatted(suffix)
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
            .formatted(source() + historySteps(kept), option(name))
        + (kept.isEmpty() && fromFolders.isEmpty()
            ? ""
            : "        schema: " + option(ownColumns().toDdl()) + "\n")
        + kept.map(StarterJob::matching).orElse("");
  }

  private String historySteps(Optional<KafkaCoordinates> kept) {
    String steps =
        kept.map(
                place ->
                    "# "
                        + place.writer()
                        + " kept each record's place in the topic.\n- withColumn: {"
                        + assignments(place, part -> option(place.expressionOf(part)))
                        + "}\n")
            .orElse("");
    if (ownColumns().size() < columns.size()) {
      steps +=
          "# The archiver added these, so the topic lacks them.\n- drop: ["
              + addedColumns().stream().map(StarterJob::option).collect(Collectors.joining(", "))
              + "]\n";
    }
    return steps.isEmpty() ? "" : "\n" + ("steps:\n" + steps.indent(2)).indent(6).stripTrailing();
  }

  private static String matching(KafkaCoordinates kept) {
    return """
          matchBy: [%s]
        steps:
          - withColumn: {%s}
        """
        .formatted(
            kept.parts().stream().map(part -> COORDINATE + part).collect(Collectors.joining(", ")),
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
          %s
          # To drop rows that come twice, name the columns that identify a row:
          # - dropDuplicatesWithinWatermark: {keys: [%s]}
        """
        .formatted(
            quoted(Field.quote(ownColumns().name(0)) + " is not null"),
            watermark().indent(2).strip(),
            quoted(key));
  }

  /** The columns that the topic has too, if there are any. */
  private StructType ownColumns() {
    List<String> added = addedColumns();
    List<Field> own =
        columns.fields().stream().filter(column -> !added.contains(column.name())).toList();
    return own.isEmpty() ? columns : new StructType(own);
  }

  private List<String> addedColumns() {
    return Stream.concat(
            KafkaCoordinates.in(columns).stream().flatMap(kept -> kept.columns().stream()),
            fromFolders.stream().filter(ARCHIVERS_FOLDER.asMatchPredicate()))
        .toList();
  }

  private String watermark() {
    if (time == null) {
      return "# To use windows, or to drop rows that come twice, name the event time:\n# - watermark: {column: TIME_COLUMN, delay: 10 minutes}";
    }
    String mark =
        "# The event time, and how far out of order its rows may come.\n- watermark: {column: "
            + option(time.name())
            + ", delay: 10 minutes}";
    return time.conversion() == null
        ? mark
        : "# This number looks like a time since 1970.\n- withColumn: {"
            + time.name()
            + ": "
            + quoted(time.conversion())
            + "}\n"
            + mark;
  }

  private String source() {
    return format + ": {path: " + option(path) + "}";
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
