package dev.segue.api;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.storage.StoragePaths;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Tables by name, each a folder in {@code spark.sql.warehouse.dir}. A table's folder holds its
 * definition, so deleting that drops it.
 */
record Warehouse(String root, Folders folders) {
  private static final Pattern NAME = Pattern.compile("(?:(\\w+)\\.)?(\\w+)");
  private static final String DEFINITION = "_segue/table.json";

  /** How a table is stored. */
  record Table(String format, String columns, List<String> partitionBy) {
    private static final List<String> PLAIN = List.of("parquet", "json");
    private static final List<String> LOGGED = List.of("delta", "iceberg");

    Table {
      if (!PLAIN.contains(format) && !LOGGED.contains(format)) {
        throw new SegueException(
            "a table cannot have the format `"
                + format
                + "`. Use `parquet`, `json`, `delta` or `iceberg`.");
      }
    }

    /** Whether it is only files. Otherwise its own log has its columns, which may change. */
    boolean isPlain() {
      return PLAIN.contains(format);
    }
  }

  static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  String pathOf(String name) {
    Matcher parts = NAME.matcher(name.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new AnalysisException(
          "`"
              + name
              + "` cannot name a table. Use letters, digits and `_`, as in `orders` or `shop.orders`.");
    }
    String database = parts.group(1);
    return StoragePaths.child(
        root,
        (database == null || database.equals("default") ? "" : database + ".db/") + parts.group(2));
  }

  Optional<Table> find(String name) {
    String file = definitionOf(name);
    return folders
        .read(file)
        .map(
            text ->
                AnalysisException.translating(
                    () -> {
                      try {
                        return NodeReader.read(NodeJson.parse(text), Table.class);
                      } catch (SegueException e) {
                        throw e.within(file);
                      }
                    }));
  }

  Table get(String name) {
    return find(name)
        .orElseThrow(
            () -> new AnalysisException(Names.unknown("table", name, names()).getMessage()));
  }

  /** The tables whose names have no database. */
  List<String> names() {
    return folders.namesIn(root).stream()
        .filter(name -> name.matches("[a-z0-9_]+") && folders.exists(definitionOf(name)))
        .sorted()
        .toList();
  }

  /**
   * Defines a table, or checks that rows of this kind may be added to the one that is there.
   * Returns the table.
   */
  Table admit(String name, Table wanted) {
    if (folders.create(definitionOf(name), NodeJson.compact(NodeWriter.write(wanted)))) {
      return wanted;
    }
    Table table = get(name);
    requireSame(name, "format", table.format(), wanted.format());
    if (table.isPlain()) {
      requireSame(name, "columns", inAnyOrder(table.columns()), inAnyOrder(wanted.columns()));
    }
    if (!wanted.partitionBy().isEmpty()) {
      requireSame(
          name, "partitioning", table.partitionBy().toString(), wanted.partitionBy().toString());
    }
    return table;
  }

  private String definitionOf(String name) {
    return StoragePaths.child(pathOf(name), DEFINITION);
  }

  private static String inAnyOrder(String columns) {
    return Schema.fromDDL(columns).type().fields().stream()
        .map(Object::toString)
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .collect(Collectors.joining(", "));
  }

  private static void requireSame(String name, String what, String has, String wanted) {
    if (!has.equalsIgnoreCase(wanted)) {
      throw new AnalysisException(
          "the table `"
              + name
              + "` has the "
              + what
              + " `"
              + has
              + "`, but the writer has `"
              + wanted
              + "`. Make them agree, or write to another table.");
    }
  }
}
