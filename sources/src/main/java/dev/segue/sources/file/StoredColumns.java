package dev.segue.sources.file;

import dev.segue.formats.conversion.SchemaUnion;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The union of the columns of files whose schemas have drifted, within structs too. */
final class StoredColumns {
  private final Map<String, String> firstFileOfColumn = new HashMap<>();
  private final Map<String, String> unsupported = new LinkedHashMap<>();
  private StructType union = StructType.EMPTY;

  void add(String file, SourceColumns stored) {
    stored.unsupported().forEach(unsupported::putIfAbsent);
    List<Field> fields = new ArrayList<>(union.fields());
    for (Field field : stored.schema().fields()) {
      int index = union.find(field.name());
      if (index < 0) {
        fields.add(field);
        firstFileOfColumn.put(field.name(), file);
      } else {
        Field known = fields.get(index);
        try {
          fields.set(
              index, SchemaUnion.of(StructType.of(known), StructType.of(field)).fields().get(0));
        } catch (SegueException e) {
          throw new SegueException(
                  "the column `"
                      + known.name()
                      + "` is "
                      + known.type()
                      + " in `"
                      + firstFileOfColumn.get(known.name())
                      + "`, but "
                      + field.type()
                      + " in `"
                      + file
                      + "`.",
                  e)
              .withNote("Declare the columns with `schema`, giving it one type or leaving it out.");
        }
      }
    }
    union = new StructType(fields);
  }

  SourceColumns columns() {
    Map<String, String> inNoFile = new LinkedHashMap<>(unsupported);
    inNoFile.keySet().removeIf(name -> union.find(name) >= 0);
    return new SourceColumns(union, List.of(), inNoFile);
  }
}
