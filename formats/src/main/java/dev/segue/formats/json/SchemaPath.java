package dev.segue.formats.json;

import dev.segue.formats.UnknownFields;
import dev.segue.formats.time.TimeParser;

/**
 * A reader's position in the schema.
 *
 * @param path the column's name for messages, such as {@code who.age}; empty for the record itself
 * @param depth how many objects and arrays the value lies in
 */
record SchemaPath(String path, int depth, TimeParser times, UnknownFields unknown) {
  SchemaPath field(String name) {
    return new SchemaPath(path.isEmpty() ? name : path + "." + name, depth + 1, times, unknown);
  }

  SchemaPath element() {
    return new SchemaPath(path, depth + 1, times, unknown);
  }
}
