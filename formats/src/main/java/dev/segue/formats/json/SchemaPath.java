package dev.segue.formats.json;

import dev.segue.formats.UnknownFields;
import dev.segue.formats.text.TypeOrigin;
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
    String path,
    int depth,
    TimeParser times,
    TypeOrigin origin,
    UnknownFields unknown,
    boolean isExact) {
  /** The root of a source's records. */
  static SchemaPath lenient(TimeFormats formats, TypeOrigin origin, UnknownFields unknown) {
    return new SchemaPath("", 0, new TimeParser(formats), origin, unknown, false);
  }

  static SchemaPath exact(TimeFormats formats) {
    return new SchemaPath(
        "", 0, new TimeParser(formats), TypeOrigin.DECLARED, new UnknownFields(), true);
  }

  SchemaPath field(String name) {
    return new SchemaPath(
        path.isEmpty() ? name : path + "." + name, depth + 1, times, origin, unknown, isExact);
  }

  SchemaPath element() {
    return new SchemaPath(path, depth + 1, times, origin, unknown, isExact);
  }
}
