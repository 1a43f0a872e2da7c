package dev.segue.formats.parquet;

import java.io.Serializable;
import java.util.List;

/**
 * How a table knows a field in its files: by its id, or in a file without ids by a stored name.
 *
 * @param isText whether the table has text there. Sixteen fixed bytes are then a UUID, which not
 *     every writer marks
 * @param children a struct's fields, a list's element, or a map's key and value
 */
public record FieldMapping(
    String name, int id, List<String> storedNames, boolean isText, List<FieldMapping> children)
    implements Serializable {
  public static final int NO_ID = -1;
}
