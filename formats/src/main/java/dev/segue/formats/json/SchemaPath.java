package dev.segue.formats.json;

import dev.segue.formats.UnknownFields;
import dev.segue.formats.time.TimeFormats;
import dev.segue.formats.time.TimeParser;

/**
 * A reader's position in the schema, and the rules that it reads by.
 *
 * @param path the column's name for messages, such as {@code who.age}; empty for the record itself
 * @param depth how many objects and arrays the value lies in
 * @param isExact whether names must match in letter case, and no value is converted from another
 *     kind
 */
record SchemaPath(
    String path, int depth, TimeParser times, UnknownFields unknown, boolean isExact) {
  /** The root of a source's records. */
  static SchemaPath lenient(TimeParser times, UnknownFields unknown) {
    return new SchemaPath("", 0, times, unknown, false);
  }

  static SchemaPath exact(TimeFormats formats) {
    return new SchemaPath("", 0, new TimeParser(formats), new UnknownFields(), true);
  }

  SchemaPath field(String name) {
    return new SchemaPath(
        path.isEmpty() ? name : path + "." + name, depth + 1, times, unknown, isExact);
  }

  SchemaPath element() {
    return new SchemaPath(path, depth + 1, times, unknown, isExact);
  }
}
