package dev.segue.sources.file.parquet;

import dev.segue.formats.conversion.SchemaUnion;
import dev.segue.formats.parquet.ParquetFile;
import dev.segue.formats.text.ExactDoubles;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The union of the columns of files whose schemas have drifted, within structs too. */
final class StoredColumns {
  private final Map<String, String> firstFileOfColumn = new HashMap<>();
  private final Map<String, String> unsupported = new LinkedHashMap<>();
  private final Map<Field, String> firstFileOfType = new LinkedHashMap<>();
  private StructType union = StructType.EMPTY;

  /**
   * One file's columns.
   *
   * @param narrowed the same, with {@code bigint} only where a double may round its values
   */
  record InFile(
      String name, StructType schema, StructType narrowed, Map<String, String> unsupported) {
    static InFile of(String name, ParquetFile footer) {
      return new InFile(
          name, footer.schema(), footer.narrowedSchema(), footer.unsupportedColumns());
    }
  }

  void add(InFile stored) {
    String file = stored.name();
    stored.narrowed().fields().forEach(field -> firstFileOfType.putIfAbsent(field, file));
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

  /** The types within a stored one that have digits which the union's type lacks. */
  private static Stream<DataType> rounded(DataType stored, DataType joined) {
    if (stored instanceof StructType a && joined instanceof StructType b) {
      return a.fields().stream()
          .flatMap(field -> rounded(field.type(), b.type(b.find(field.name()))));
    } else if (stored instanceof ArrayType a && joined instanceof ArrayType b) {
      return rounded(a.element(), b.element());
    } else if (stored instanceof MapType a && joined instanceof MapType b) {
      return Stream.concat(rounded(a.key(), b.key()), rounded(a.value(), b.value()));
    } else if (stored != Primitive.BIGINT && !(stored instanceof DecimalType)) {
      return Stream.empty();
    }
    DecimalType digits = DecimalType.holding(stored);
    boolean isRounded =
        joined instanceof DecimalType wider
            ? wider.scale() < digits.scale()
            : joined.isFloating() && digits.precision() > ExactDoubles.ALWAYS_KEPT_DIGITS;
    return isRounded ? Stream.of(stored) : Stream.empty();
  }

  private void refuseRounding(Field stored, String file) {
    DataType joined = union.type(union.find(stored.name()));
    Optional<DataType> part = rounded(stored.type(), joined).findFirst();
    if (part.isPresent()) {
      throw new SegueException(
              "other files make the column `"
                  + stored.name()
                  + "` "
                  + joined
                  + ", which may round the "
                  + part.get()
                  + " values that `"
                  + file
                  + "` has in it.")
          .withNote(
              "Declare the columns with `schema`, giving it a type such as `decimal(38,9)` or leaving it out.");
    }
  }

  SourceColumns columns() {
    firstFileOfType.forEach(this::refuseRounding);
    Map<String, String> inNoFile = new LinkedHashMap<>(unsupported);
    inNoFile.keySet().removeIf(name -> union.find(name) >= 0);
    return new SourceColumns(union, List.of(), inNoFile);
  }
}
