package dev.segue.cli;

import dev.segue.cli.terminal.Style;
import dev.segue.spi.error.Location;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.PlainScalars;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A commented job that works as it stands. It never drops rows on a guess: where a key or a time is
 * only likely, the steps that need them are comments.
 */
record StarterJob(DataFiles files, StructType columns, @Nullable String topic) {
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
        .formatted(source(), option(name));
  }

  private String steps() {
    String key =
        columns.names().stream()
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
            quoted(Field.quote(columns.name(0)) + " is not null"),
            quoted(timeColumn().orElse("TIME_COLUMN")),
            quoted(key));
  }

  private String source() {
    return files.format() + ": {path: " + option(files.path()) + "}";
  }

  private Optional<String> timeColumn() {
    return columns.fields().stream()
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
