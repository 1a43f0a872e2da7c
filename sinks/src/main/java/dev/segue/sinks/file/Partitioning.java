package dev.segue.sinks.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import dev.segue.storage.PartitionNames;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which folder a row belongs in, and which of its columns the files there store.
 *
 * @param keys the columns of {@code partitionBy}, outermost first
 */
public record Partitioning(StructType schema, List<Integer> keys) implements Serializable {
  /** What local disks and HDFS allow a name. */
  private static final int LONGEST_NAME_BYTES = 255;

  /** S3 allows a whole path 1,024. */
  private static final int LONGEST_FOLDERS_BYTES = 640;

  /**
   * Where some rows go.
   *
   * @param folders below the output, with a slash at the end
   * @param stored the columns that the folders do not give to every reader
   */
  record Target(String folders, List<Integer> stored) {}

  /** Throws unless the named columns can partition rows. */
  public static Partitioning of(StructType schema, List<ColumnName> partitionBy) {
    List<Integer> keys = new ArrayList<>();
    for (ColumnName column : partitionBy) {
      try {
        keys.add(keyOf(schema, column.name(), keys));
      } catch (SegueException e) {
        throw e.within("partitionBy");
      }
    }
    if (!keys.isEmpty() && keys.size() == schema.size()) {
      throw new SegueException(
          "`partitionBy` names every column, which leaves none for the files. Leave one out.");
    }
    return new Partitioning(schema, List.copyOf(keys));
  }

  List<Vector> keysOf(Batch batch) {
    return keys.stream().map(batch::column).toList();
  }

  Target targetOf(Batch batch, int row) {
    StringBuilder folders = new StringBuilder();

    List<Integer> stored = new ArrayList<>();
    for (int column = 0; column < schema.size(); column++) {
      stored.add(column);
    }
    int room = LONGEST_FOLDERS_BYTES;
    for (Integer key : keys) {
      String prefix = PartitionNames.encodeKey(schema.name(key)) + "=";
      String value = PartitionNames.encodeValue(textOf(batch.column(key).value(row)));
      if ((prefix + value).getBytes(UTF_8).length > Math.min(room, LONGEST_NAME_BYTES)) {
        value = PartitionNames.IN_FILE;
      }
      if (!PartitionNames.isMistakable(value)) {
        stored.remove(key);
      }
      String name = prefix + value;
      room -= name.getBytes(UTF_8).length;
      folders.append(name).append('/');
    }
    return new Target(folders.toString(), stored);
  }

  StructType schemaOf(Target target) {
    return schema.select(target.stored());
  }

  private static int keyOf(StructType schema, String name, List<Integer> earlier) {
    int index = schema.indexOf(name);
    DataType type = schema.type(index);
    if (type.isNested() || type == Primitive.BINARY || type instanceof IntervalType) {
      throw new SegueException(
          "`"
              + name
              + "` is of the type "
              + type
              + ", which cannot name a folder. Compute a text, number or date column from it.");
    } else if (earlier.contains(index)) {
      throw new SegueException("`" + name + "` is named twice.");
    } else if ((PartitionNames.encodeKey(name) + "=" + PartitionNames.NULL).getBytes(UTF_8).length
        > LONGEST_NAME_BYTES) {
      throw new SegueException(
          "the name `"
              + name
              + "` is too long: with a value, it passes the limit of "
              + LONGEST_NAME_BYTES
              + " bytes on a folder's name. Rename the column.");
    }
    return index;
  }

  /** A value as Spark spells it in a partition. */
  public static @Nullable String textOf(@Nullable Object value) {
    if (value instanceof Instant time) {
      return Timestamps.format(Values.micros(time));
    } else if (value instanceof LocalDateTime time) {
      return Timestamps.format(Values.micros(time));
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return value == null ? null : value.toString();
  }
}
