package dev.segue.connectors.iceberg.write;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;

/** Parses {@code partitionBy}. */
final class PartitionSpecs {
  private static final Pattern TRANSFORM =
      Pattern.compile("(\\w+)\\s*\\(\\s*(?:(\\d{1,9})\\s*,\\s*)?(.+?)\\s*\\)");

  private PartitionSpecs() {}

  static PartitionSpec parse(List<String> partitionBy, Schema schema) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (String term : partitionBy) {
      try {
        add(term.strip(), schema, spec);
        spec.build();
      } catch (IllegalArgumentException | ValidationException e) {
        throw new SegueException(
            "partitionBy: `" + term + "` cannot partition this table: " + e.getMessage(), e);
      } catch (SegueException e) {
        throw e.within("partitionBy");
      }
    }
    return spec.build();
  }

  /** A spec's terms, which are equal for two specs that partition alike. */
  static List<String> describe(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(
            field -> {
              String column = spec.schema().findColumnName(field.sourceId());
              return field.transform().isIdentity()
                  ? column
                  : field.transform() + "(" + column + ")";
            })
        .toList();
  }

  private static void add(String term, Schema schema, PartitionSpec.Builder spec) {
    Matcher call = TRANSFORM.matcher(term);
    if (schema.findField(term) != null || !call.matches()) {
      spec.identity(columnOf(term, schema));
      return;
    }
    String column = columnOf(call.group(3), schema);
    String width = call.group(2);
    switch (call.group(1).toLowerCase(Locale.ROOT) + (width == null ? "" : "(n)")) {
      case "year", "years" -> spec.year(column);
      case "month", "months" -> spec.month(column);
      case "day", "days" -> spec.day(column);
      case "hour", "hours" -> spec.hour(column);
      case "bucket(n)" -> spec.bucket(column, Integer.parseInt(width));
      case "truncate(n)" -> spec.truncate(column, Integer.parseInt(width));
      default ->
          throw new SegueException("`" + term + "` is not a transform.")
              .withNote(
                  "Transforms: year(ts), month(ts), day(ts), hour(ts), bucket(16, id), truncate(4, name)");
    }
  }

  private static String columnOf(String written, Schema schema) {
    String name =
        written.matches("`.+`")
            ? written.substring(1, written.length() - 1).replace("``", "`")
            : written;
    org.apache.iceberg.types.Types.NestedField field =
        schema.findField(name) != null
            ? schema.findField(name)
            : schema.caseInsensitiveFindField(name);
    if (field == null) {
      throw Names.unknown(
          "column", name, schema.columns().stream().map(column -> column.name()).toList());
    }
    return schema.findColumnName(field.fieldId());
  }
}
