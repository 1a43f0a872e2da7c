package dev.segue.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The fields of one row, as stretches of UTF-8. It is reused for every row. */
final class CsvRow {
  static final int MOST_FIELDS = 100_000;

  private byte[] bytes = {};
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private boolean[] quoted = new boolean[16];
  private int size;

  /** Says which array the fields lie in. */
  void pointInto(byte[] source) {
    bytes = source;
  }

  void clear() {
    size = 0;
  }

  /** Adds a field, unless the row has passed {@link #MOST_FIELDS}. */
  void add(int start, int end) {
    if (size > MOST_FIELDS) {
      return;
    }
    if (size == starts.length) {
      starts = Arrays.copyOf(starts, 2 * size);
      ends = Arrays.copyOf(ends, 2 * size);
      quoted = Arrays.copyOf(quoted, 2 * size);
    }
    starts[size] = start;
    ends[size] = end;
    quoted[size++] = false;
  }

  /** Says where a field now lies. */
  void move(int field, int start, int end) {
    starts[field] = start;
    ends[field] = end;
  }

  void markLastQuoted() {
    quoted[size - 1] = true;
  }

  int size() {
    return size;
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int field) {
    return starts[field];
  }

  int end(int field) {
    return ends[field];
  }

  boolean isQuoted(int field) {
    return quoted[field];
  }

  /** Where a field starts after its spaces. */
  int trimmedStart(int field) {
    int start = starts[field];
    while (start < ends[field] && isSpace(bytes[start])) {
      start++;
    }
    return start;
  }

  /** Where a field that is not blank ends before its spaces. */
  int trimmedEnd(int field) {
    int end = ends[field];
    while (end > starts[field] && isSpace(bytes[end - 1])) {
      end--;
    }
    return end;
  }

  boolean isBlank(int field) {
    return trimmedStart(field) == ends[field];
  }

  /** Whether every field from this one on is blank. */
  boolean isBlankFrom(int first) {
    for (int field = first; field < size; field++) {
      if (!isBlank(field)) {
        return false;
      }
    }
    return true;
  }

  boolean anyQuoted() {
    for (int field = 0; field < size; field++) {
      if (quoted[field]) {
        return true;
      }
    }
    return false;
  }

  String text(int field) {
    return new String(bytes, starts[field], ends[field] - starts[field], UTF_8);
  }

  /** Spaces, tabs and other control characters. */
  static boolean isSpace(byte character) {
    return character >= 0 && character <= ' ';
  }
}
