package dev.segue.sources.file.parquet;

import dev.segue.formats.conversion.SchemaUnion;
import dev.segue.formats.parquet.ParquetFile;
import dev.segue.formats.text.ExactDoubles;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.LongVector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The union of the columns of files whose schemas have drifted, within structs too. */
final class StoredColumns {
  private final Map<String, String> firstFileOfColumn = new HashMap<>();
  private final Map<String, String> unsupported = new LinkedHashMap<>();
  private final Map<String, String> firstFileBeyondDouble = new LinkedHashMap<>();
  private final Map<Field, String> firstFileOfType = new LinkedHashMap<>();
  private StructType union = StructType.EMPTY;

  /**
   * One file's columns.
   *
   * @param beyondDouble those whose statistics show a whole number that a double may round
   */
  record InFile(
      String name, StructType schema, Map<String, String> unsupported, List<String> beyondDouble) {
    private static final long GREATEST_EXACT = 1L << 53;

    static InFile of(String name, ParquetFile footer) {
      List<String> beyondDouble =
          footer.schema().fields().stream()
              .filter(field -> field.type() == Primitive.BIGINT && passesDouble(field, footer))
              .map(Field::name)
              .toList();
      return new InFile(name, footer.schema(), footer.unsupportedColumns(), beyondDouble);
    }

    private static boolean passesDouble(Field column, ParquetFile footer) {
      Projection alone = Projection.all(StructType.of(column));
      return IntStream.range(0, footer.rowGroups())
          .mapToObj(group -> footer.bounds(group, alone))
          .flatMap(Optional::stream)
          .anyMatch(
              bounds ->
                  bounds.column(0) instanceof LongVector range
                      && (range.values()[0] < -GREATEST_EXACT
                          || range.values()[1] > GREATEST_EXACT));
    }
  }

  void add(InFile stored) {
    String file = stored.name();
    stored.beyondDouble().forEach(column -> firstFileBeyondDouble.putIfAbsent(column, file));
    stored.unsupported().forEach(unsupported::putIfAbsent);
    List<Field> fields = new ArrayList<>(union.fields());
    for (Field field : stored.schema().fields()) {
      firstFileOfType.putIfAbsent(field, file);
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

  /** Whether a stored type has a decimal with digits that the union's type lacks. */
  private static boolean roundsDecimal(DataType stored, DataType joined) {
    if (stored instanceof StructType a && joined instanceof StructType b) {
      return a.fields().stream()
          .anyMatch(field -> roundsDecimal(field.type(), b.type(b.find(field.name()))));
    } else if (stored instanceof ArrayType a && joined instanceof ArrayType b) {
      return roundsDecimal(a.element(), b.element());
    } else if (stored instanceof MapType a && joined instanceof MapType b) {
      return roundsDecimal(a.key(), b.key()) || roundsDecimal(a.value(), b.value());
    }
    return stored instanceof DecimalType decimal
        && (joined instanceof DecimalType wider
            ? wider.scale() < decimal.scale()
            : joined.isFloating() && decimal.precision() > ExactDoubles.ALWAYS_KEPT_DIGITS);
  }

  private void refuseRoundedDecimal(Field stored, String file) {
    DataType joined = union.type(union.find(stored.name()));
    if (!joined.equals(stored.type()) && roundsDecimal(stored.type(), joined)) {
      throw new SegueException(
              "the column `"
                  + stored.name()
                  + "` is "
                  + stored.type()
                  + " in `"
                  + file
                  + "`, but other files need "
                  + joined
                  + ", which may round its values.")
          .withNote("Declare the columns with `schema`, giving it one type or leaving it out.");
    }
  }

  SourceColumns columns() {
    firstFileOfType.forEach(this::refuseRoundedDecimal);
    firstFileBeyondDouble.forEach(
        (column, file) -> {
          if (union.type(union.find(column)).isFloating()) {
            throw new SegueException(
                    "the column `"
                        + column
                        + "` is floating-point in some files, but `"
                        + file
                        + "` has whole numbers in it that a double would round.")
                .withNote(
                    "Declare the columns with `schema`, giving it a type such as `decimal(38,9)`.");
          }
        });
    Map<String, String> inNoFile = new LinkedHashMap<>(unsupported);
    inNoFile.keySet().removeIf(name -> union.find(name) >= 0);
    return new SourceColumns(union, List.of(), inNoFile);
  }
}
