package dev.segue.formats.parquet;

import dev.segue.spi.error.Limits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;

/**
 * Finds the durations in the Arrow schema that pandas, pyarrow and polars put in a footer. Parquet
 * has no such type, so nothing else tells their unit. The schema is a FlatBuffers message.
 */
final class ArrowDurations {
  private static final String KEY = "ARROW:schema";
  private static final int MESSAGE_HEADER = 2;
  private static final int SCHEMA_FIELDS = 1;
  private static final int FIELD_KIND = 2;
  private static final int FIELD_TYPE = 3;
  private static final int FIELD_CHILDREN = 5;
  private static final int DURATION_UNIT = 0;
  private static final int DURATION = 18;
  private static final int MILLISECONDS = 1;

  private final ByteBuffer message;
  private final Map<Integer, Integer> scales = new HashMap<>();
  private int columns;
  private int fieldsLeft;

  private ArrowDurations(byte[] message, int mostFields) {
    this.message = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
    fieldsLeft = mostFields;
  }

  /** For each stored column that is a duration, how many of its digits are a second's fraction. */
  static Map<Integer, Integer> scalesByColumn(FileMetaData footer) {
    for (KeyValue entry :
        footer.isSetKey_value_metadata() ? footer.getKey_value_metadata() : List.<KeyValue>of()) {
      if (entry.getKey().equals(KEY) && entry.isSetValue()) {
        try {
          return new ArrowDurations(
                  Base64.getDecoder().decode(entry.getValue()), footer.getSchemaSize())
              .read();
        } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
          // Other readers do without this note too.
          return Map.of();
        }
      }
    }
    return Map.of();
  }

  private Map<Integer, Integer> read() {
    int root = follow(message.getInt(0) == -1 ? 2 * Integer.BYTES : Integer.BYTES);
    readFields(slot(follow(slot(root, MESSAGE_HEADER)), SCHEMA_FIELDS), 0);
    return scales;
  }

  /**
   * The fields without children are the stored columns, in order. Returns how many fields a list
   * has.
   */
  private int readFields(int reference, int depth) {
    int list = reference < 0 ? -1 : follow(reference);
    int count = list < 0 ? 0 : message.getInt(list);
    for (int i = 1; i <= count; i++) {
      if (--fieldsLeft < 0 || depth > 2 * Limits.NESTING_LEVELS) {
        throw new IllegalArgumentException("it has more fields than the file");
      }
      int field = follow(list + i * Integer.BYTES);
      if (message.get(slot(field, FIELD_KIND)) == DURATION) {
        int unit = slot(follow(slot(field, FIELD_TYPE)), DURATION_UNIT);
        scales.put(columns, 3 * (unit < 0 ? MILLISECONDS : message.getShort(unit)));
      }
      if (readFields(slot(field, FIELD_CHILDREN), depth + 1) == 0) {
        columns++;
      }
    }
    return count;
  }

  private int follow(int reference) {
    return reference + message.getInt(reference);
  }

  /** Where a table has one of its members, or -1 if that has its default. */
  private int slot(int table, int member) {
    int layout = table - message.getInt(table);
    int entry = (2 + member) * Short.BYTES;
    int offset = entry < message.getShort(layout) ? message.getChar(layout + entry) : 0;
    return offset == 0 ? -1 : table + offset;
  }
}
