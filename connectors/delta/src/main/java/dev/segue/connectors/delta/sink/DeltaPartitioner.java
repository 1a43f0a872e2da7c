package dev.segue.connectors.delta.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.sink.Partitioner;
import dev.segue.sinks.file.Partitioning;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import dev.segue.storage.PartitionNames;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names a partition by its values as the log states them: a JSON object of texts.
 *
 * @param keys the positions of the partition columns, outermost first
 * @param names their stored names
 */
record DeltaPartitioner(List<Integer> keys, List<String> names) implements Partitioner {
  /** Within what local disks allow a name, and S3 a whole path. */
  private static final int LONGEST_FOLDERS_BYTES = 255;

  static DeltaPartitioner of(List<TableColumn> columns, List<Integer> keys) {
    for (int key : keys) {
      if (columns.get(key).type() == Primitive.BINARY) {
        throw new SegueException(
            "the table is partitioned by the binary column `"
                + columns.get(key).name()
                + "`, which Segue cannot write.");
      }
    }
    return new DeltaPartitioner(
        keys, keys.stream().map(key -> columns.get(key).stored().name()).toList());
  }

  /** A partition's values, by the stored names of their columns. */
  static Map<String, @Nullable String> valuesOf(String partition) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    ((Node.Entries) NodeJson.parse(partition))
        .entries()
        .forEach(
            (name, value) ->
                values.put(name, value.isNull() ? null : ((Node.Scalar) value).text()));
    return values;
  }

  /**
   * A partition's {@code key=value/} folders. Readers take values from the log, so those that are
   * too long are left out.
   */
  static String foldersOf(String partition) {
    StringBuilder folders = new StringBuilder();
    valuesOf(partition)
        .forEach(
            (name, value) -> {
              String folder =
                  PartitionNames.encodeKey(name)
                      + "="
                      + ("".equals(value) ? "" : PartitionNames.encodeValue(value))
                      + "/";
              if ((folders + folder).getBytes(UTF_8).length <= LONGEST_FOLDERS_BYTES) {
                folders.append(folder);
              }
            });
    return folders.toString();
  }

  @Override
  public List<Vector> keysOf(Batch rows) {
    return keys.stream().map(rows::column).toList();
  }

  @Override
  public String nameOf(Batch rows) {
    Node.Entries values = Node.Entries.EMPTY;
    for (int i = 0; i < keys.size(); i++) {
      values = values.with(names.get(i), Node.scalar(textOf(rows.column(keys.get(i)).value(0))));
    }
    return NodeJson.compact(values);
  }

  /** An instant names its zone, or each reader would take it in its own. */
  private static @Nullable String textOf(@Nullable Object value) {
    return value instanceof Instant time
        ? Timestamps.formatIso(Values.micros(time))
        : Partitioning.textOf(value);
  }
}
