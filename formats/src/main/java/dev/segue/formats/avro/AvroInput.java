package dev.segue.formats.avro;

import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A checked cursor over Avro's binary encoding. It copies nothing, and trusts no length. */
final class AvroInput {
  /** Items of some types take no bytes, so the bytes alone do not bound their number. */
  static final int MOST_EMPTY_ITEMS = 1 << 20;

  private static final long MOST_ITEMS_PER_BYTE = 8;

  /** In one record's arrays. Each takes memory, and a batch has thousands of records. */
  private static final int MOST_EMPTY_ELEMENTS = 1024;

  private byte[] bytes = {};
  private int position;
  private int end;
  private long itemsLeft;
  private int emptyElements;
  private @Nullable String misfit;

  /** The bytes do not follow their schema, so the end of the record cannot be found. */
  static final class MalformedException extends SegueException {
    MalformedException(String detail) {
      super(detail);
    }
  }

  void reset(byte[] source, int start, int length) {
    bytes = source;
    position = start;
    end = start + length;
  }

  void startRecord() {
    misfit = null;
    emptyElements = 0;
    itemsLeft = MOST_ITEMS_PER_BYTE * remaining() + MOST_EMPTY_ITEMS;
  }

  /** Notes a value that does not fit its column. The record can still be read to its end. */
  void reportMisfit(String message) {
    misfit = misfit == null ? message : misfit;
  }

  /** The first misfit of the current record. */
  @Nullable String misfit() {
    return misfit;
  }

  byte[] array() {
    return bytes;
  }

  int position() {
    return position;
  }

  int remaining() {
    return end - position;
  }

  /** Passes over bytes, and returns the position of the first. */
  int take(long count) {
    if (count < 0 || count > end - position) {
      throw new MalformedException("a record ends before its values do");
    }
    position += (int) count;
    return position - (int) count;
  }

  long readLong() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = bytes[take(1)];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (value >>> 1) ^ -(value & 1);
      }
    }
    throw new MalformedException("a number is too long");
  }

  int readInt() {
    long value = readLong();
    if (value != (int) value) {
      throw new MalformedException("an int is too long");
    }
    return (int) value;
  }

  /** Reads the choice among a union's branches or an enum's symbols. */
  int readIndex(int choices) {
    long index = readLong();
    if (index < 0 || index >= choices) {
      throw new MalformedException("a union or enum has no choice " + index);
    }
    return (int) index;
  }

  /** Reads the number of items in the next block of an array or map; 0 is the end. */
  long readItemCount() {
    long count = readLong();
    if (count < 0) {
      count = -count;
      readLong();
    }
    countItems(count);
    return count;
  }

  /** Notes the end of an item that began at a position. */
  void endItem(int start) {
    if (position == start && ++emptyElements > MOST_EMPTY_ELEMENTS) {
      throw new MalformedException(
          "a record passes the limit of " + MOST_EMPTY_ELEMENTS + " items that take no bytes");
    }
  }

  private void countItems(long count) {
    if (count < 0 || count > itemsLeft) {
      throw new MalformedException(
          "a record has far more items than bytes: the limit is "
              + MOST_ITEMS_PER_BYTE
              + " a byte, and "
              + MOST_EMPTY_ITEMS
              + " more");
    }
    itemsLeft -= count;
  }

  /** Passes over one value. */
  void skip(Schema schema, int depth) {
    if (depth > Limits.NESTING_LEVELS) {
      throw new MalformedException(
          "a record passes the limit of " + Limits.NESTING_LEVELS + " levels of nesting");
    }
    switch (schema.getType()) {
      case NULL -> {}
      case BOOLEAN -> take(1);
      case INT, LONG, ENUM -> readLong();
      case FLOAT -> take(Float.BYTES);
      case DOUBLE -> take(Double.BYTES);
      case STRING, BYTES -> take(readLong());
      case FIXED -> take(schema.getFixedSize());
      case UNION -> skip(schema.getTypes().get(readIndex(schema.getTypes().size())), depth);
      case ARRAY, MAP -> skipItems(schema, depth);
      case RECORD -> {
        countItems(1);
        for (Schema.Field field : schema.getFields()) {
          skip(field.schema(), depth + 1);
        }
      }
    }
  }

  private void skipItems(Schema schema, int depth) {
    boolean keyed = schema.getType() == Schema.Type.MAP;
    for (long count = readItemCount(); count > 0; count = count > 1 ? count - 1 : readItemCount()) {
      int start = position;
      if (keyed) {
        take(readLong());
      }
      skip(keyed ? schema.getValueType() : schema.getElementType(), depth + 1);
      endItem(start);
    }
  }
}
