package dev.segue.sources.file.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.time.TimeFormats;
import dev.segue.formats.time.TimeParser;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.type.Widening;
import dev.segue.storage.PartitionNames;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that {@code key=value} folders give. */
public final class FolderColumns {
  private static final Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d*");
  private static final TimeParser TIMES = new TimeParser(TimeFormats.DEFAULT);

  private FolderColumns() {}

  /** The values that a file's folders spell, by key. Of two with one key, the inner counts. */
  public static Map<String, @Nullable String> valuesOf(String fileName) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    String[] parts = fileName.split("/");
    int last = parts.length - 1;
    for (int index = 0; index < last; index++) {
      int equals = parts[index].indexOf('=');
      String value = parts[index].substring(equals + 1);
      if (equals > 0 && !value.equals(PartitionNames.IN_FILE)) {
        String key = PartitionNames.decode(parts[index].substring(0, equals));
        if (value.equals(PartitionNames.NULL)) {
          values.put(key, PartitionNames.isMarkedEmpty(parts[last], last - index) ? "" : null);
        } else {
          values.put(key, PartitionNames.decode(value));
        }
      }
    }
    return values;
  }

  /** Adds the files' folder columns after the stored ones, each of the narrowest type that fits. */
  public static SourceColumns addTo(SourceColumns stored, List<ListedFile> files) {
    List<Field> fields = new ArrayList<>(stored.schema().fields());
    List<String> fromFolders = new ArrayList<>();
    Map<String, String> unsupported = new LinkedHashMap<>(stored.unsupported());
    distinctValues(files)
        .forEach(
            (key, values) -> {
              int index = stored.schema().find(key);
              if (index < 0) {
                fields.add(new Field(key, typeOf(values)));
                fromFolders.add(key);
                unsupported.remove(key);
              } else if (!values.stream()
                  .allMatch(value -> parse(value, stored.schema().type(index)) != null)) {
                fields.set(index, new Field(stored.schema().name(index), Primitive.STRING));
              }
            });
    return new SourceColumns(new StructType(fields), fromFolders, unsupported);
  }

  /** The value that some text spells, as a vector's builder takes it, or null if it spells none. */
  public static @Nullable Object parse(String text, DataType type) {
    return Conversions.exists(Primitive.STRING, type) ? Conversions.convert(text, type) : null;
  }

  /**
   * Whether a type that was inferred from other folders would have been chosen with this value too.
   */
  public static boolean keeps(DataType inferred, String value) {
    return meet(inferred, typeOf(value)) == inferred;
  }

  private static Map<String, Set<String>> distinctValues(List<ListedFile> files) {
    Map<String, String> spellings = new HashMap<>();
    Map<String, Set<String>> distinct = new LinkedHashMap<>();
    Function<String, Set<String>> valuesOfKey =
        key ->
            distinct.computeIfAbsent(
                spellings.computeIfAbsent(key.toLowerCase(Locale.ROOT), unused -> key),
                unused -> new HashSet<>());
    for (ListedFile file : files) {
      valuesOf(file.name())
          .forEach(
              (key, value) -> {
                Set<String> values = valuesOfKey.apply(key);
                if (value != null) {
                  values.add(value);
                }
              });
      // Such a folder stands for text stored in its files. Count it here, since inference may not
      // sample them.
      for (String part : file.name().split("/", -1)) {
        if (part.endsWith("=" + PartitionNames.IN_FILE)) {
          String key = PartitionNames.decode(part.substring(0, part.indexOf('=')));
          valuesOfKey.apply(key).add(PartitionNames.IN_FILE);
        }
      }
    }
    return distinct;
  }

  private static DataType typeOf(Set<String> values) {
    return values.stream()
        .map(FolderColumns::typeOf)
        .reduce(FolderColumns::meet)
        .orElse(Primitive.STRING);
  }

  /**
   * A fraction is a number only if it would be written back as it is, unlike the version {@code
   * 1.10}.
   */
  private static DataType typeOf(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    double number = Numbers.parseDouble(value);
    if (WHOLE.matcher(value).matches()) {
      return parse(value, Primitive.INT) != null
          ? Primitive.INT
          : Numbers.isLong(bytes, 0, bytes.length) ? Primitive.BIGINT : Primitive.STRING;
    } else if (Double.isFinite(number)
        && (value.equals(Numbers.formatDouble(number))
            || value.equals(BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()))) {
      return Primitive.DOUBLE;
    } else if (TIMES.suggestsDate(bytes, 0, bytes.length)) {
      return Primitive.DATE;
    }
    return value.contains(":") && TIMES.suggestsTimestamp(bytes, 0, bytes.length)
        ? Primitive.TIMESTAMP
        : Primitive.STRING;
  }

  /** A double would round a large whole number, so those two meet as text. */
  private static DataType meet(DataType a, DataType b) {
    if (a == b) {
      return a;
    }
    Set<DataType> both = Set.of(a, b);
    if (both.equals(Set.of(Primitive.DATE, Primitive.TIMESTAMP))) {
      return Primitive.TIMESTAMP;
    }
    return both.contains(Primitive.INT) && a.isNumeric() && b.isNumeric()
        ? Widening.ofNumbers(a, b)
        : Primitive.STRING;
  }
}
