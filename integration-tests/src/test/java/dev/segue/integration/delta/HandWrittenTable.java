package dev.segue.integration.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.conversion.SparkTypes;
import dev.segue.formats.parquet.FieldMapping;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A Delta table whose log a test writes line by line, as other engines would. Single quotes stand
 * for JSON's double ones.
 */
record HandWrittenTable(Path root) {
  static final String PROTOCOL = "{'protocol': {'minReaderVersion': 1, 'minWriterVersion': 2}}";

  /** Makes the first commit, for columns that may all be null. */
  HandWrittenTable create(String ddl) throws IOException {
    return commit(PROTOCOL, metadata(schema(ddl), "", ""));
  }

  /** Adds a commit after the newest. */
  HandWrittenTable commit(String... actions) throws IOException {
    long version =
        logFiles().stream()
                .filter(name -> name.endsWith(".json"))
                .mapToLong(name -> Long.parseLong(name.substring(0, 20)))
                .max()
                .orElse(-1)
            + 1;
    Path draft =
        Files.write(
            root.resolve("_delta_log/.draft"),
            Stream.of(actions).map(action -> action.replace('\'', '"')).toList());
    Files.move(draft, commitFile(version));
    return this;
  }

  /** Writes a file of one {@code id bigint} column, and returns the action that adds it. */
  String file(String name, long... ids) throws IOException {
    write(name, "id bigint", List.of(), LongStream.of(ids).mapToObj(List::of).toList());
    return add(
        name, "{'numRecords': " + ids.length + "}", "'dataChange': true, 'partitionValues': {}");
  }

  /** Writes a data file, whose columns have these field ids if any are given. */
  void write(String name, String ddl, List<Integer> ids, List<? extends List<?>> rows)
      throws IOException {
    StructType schema = TypeParser.parseSchema(ddl);
    List<FieldMapping> mappings =
        IntStream.range(0, schema.size())
            .mapToObj(
                index ->
                    new FieldMapping(
                        schema.name(index),
                        ids.isEmpty() ? FieldMapping.NO_ID : ids.get(index),
                        List.of(),
                        false,
                        List.of()))
            .toList();
    Files.createDirectories(root.resolve(name).getParent());
    try (BatchWriter file =
        new ParquetFileEncoder(Compression.NONE)
            .open(Files.newOutputStream(root.resolve(name)), schema, mappings)) {
      file.write(Batch.of(schema, rows));
    }
  }

  Path commitFile(long version) {
    return root.resolve("_delta_log/%020d.json".formatted(version));
  }

  List<String> logFiles() throws IOException {
    try (Stream<Path> files = Files.list(Files.createDirectories(root.resolve("_delta_log")))) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  /** A commit's actions of one kind. */
  List<JsonNode> actions(long version, String kind) throws IOException {
    return new ObjectMapper()
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(Files.readString(commitFile(version)))
            .readAll()
            .stream()
            .filter(action -> action.has(kind))
            .map(action -> action.get(kind))
            .toList();
  }

  static String add(String uri, String statistics, String more) {
    return "{'add': {'path': '%s', 'size': 500, 'modificationTime': 1, 'stats': %s, %s}}"
        .formatted(uri, quoted(statistics), more);
  }

  static String remove(String uri, boolean dataChange) {
    return "{'remove': {'path': '%s', 'deletionTimestamp': %d, 'dataChange': %s}}"
        .formatted(uri, System.currentTimeMillis(), dataChange);
  }

  static String protocol(String readerFeature, String... writerFeatures) {
    List<String> readers = readerFeature.isEmpty() ? List.of() : List.of("'" + readerFeature + "'");
    return "{'protocol': {'minReaderVersion': 3, 'minWriterVersion': 7, 'readerFeatures': %s, 'writerFeatures': %s}}"
        .formatted(
            readers,
            Stream.concat(readers.stream(), Stream.of(writerFeatures).map(name -> "'" + name + "'"))
                .toList());
  }

  static String metadata(String schema, String partitionColumns, String properties) {
    return "{'metaData': {'id': 'one', 'format': {'provider': 'parquet', 'options': {}}, 'schemaString': %s, 'partitionColumns': [%s], 'configuration': {%s}}}"
        .formatted(quoted(schema), partitionColumns, properties);
  }

  static String schema(String ddl) {
    return SparkTypes.toJson(TypeParser.parseSchema(ddl));
  }

  static String struct(String... fields) {
    return "{'type': 'struct', 'fields': [" + String.join(", ", fields) + "]}";
  }

  static String field(String name, String type, boolean nullable, String metadata) {
    return "{'name': '%s', 'type': '%s', 'nullable': %s, 'metadata': {%s}}"
        .formatted(name, type, nullable, metadata);
  }

  /** A {@code bigint} column under column mapping. */
  static String mapped(String name, int id, String physicalName) {
    return field(
        name,
        "long",
        true,
        "'delta.columnMapping.id': %d, 'delta.columnMapping.physicalName': '%s'"
            .formatted(id, physicalName));
  }

  private static String quoted(String json) {
    return NodeJson.compact(Node.scalar(json.replace('\'', '"')));
  }
}
