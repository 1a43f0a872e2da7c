package dev.segue.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.text.InferredColumns;
import dev.segue.formats.text.Sampling;
import dev.segue.formats.text.TextInput;
import dev.segue.formats.text.TextRecords;
import dev.segue.formats.text.TimeParser;
import dev.segue.formats.text.TypeCandidates;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Infers the union of some CSV files' columns from their values. */
final class CsvInference implements Sampling.Observer {
  /** As short as an international telephone number, whose plus sign a number would lose. */
  private static final int SHORTEST_TELEPHONE_NUMBER = 9;

  private static final List<String> NON_FINITE =
      List.of("NaN", "nan", "Infinity", "-Infinity", "inf", "-inf", "Inf", "-Inf");

  /** A column without a name in its header is kept only if it has values. */
  private record Column(String name, boolean optional, TypeCandidates types) {}

  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final CsvDialect dialect;
  private final NullSpellings nulls;
  private final TimeParser times;

  CsvInference(CsvFormat format) {
    dialect = format.dialect();
    nulls = new NullSpellings(dialect);
    times = new TimeParser(format.times());
  }

  @Override
  public TextRecords open(TextInput input, String name) throws IOException {
    CsvLayout layout = new LayoutDetector(input, name, dialect, StructType.EMPTY).detect();
    LocalNumbers numbers = LocalNumbers.survey(input, dialect, layout, null);
    List<String> names = layout.columnNames(dialect);
    TypeCandidates[] types = new TypeCandidates[names.size()];
    for (int i = 0; i < types.length; i++) {
      Column column =
          new Column(
              names.get(i),
              dialect.header() && layout.names().get(i).isEmpty(),
              new TypeCandidates());
      types[i] =
          columns.computeIfAbsent(column.name().toLowerCase(Locale.ROOT), key -> column).types();
    }
    InferredColumns.check(columns.size());
    return new CsvRecords(
        input,
        layout,
        row -> {
          for (int field = 0; field < Math.min(row.size(), types.length); field++) {
            observe(row, field, types[field], numbers);
          }
          return null;
        });
  }

  StructType schema() {
    return new StructType(
        columns.values().stream()
            .filter(column -> !column.optional() || !column.types().isUnseen())
            .map(column -> new Field(column.name(), column.types().type()))
            .toList());
  }

  private void observe(CsvRow row, int field, TypeCandidates types, LocalNumbers numbers) {
    byte[] bytes = row.bytes();
    int start = row.trimmedStart(field);
    int end = row.trimmedEnd(field);
    if (types.isText() || nulls.isNullValue(bytes, start, end)) {
      return;
    }
    int fitting =
        switch (numbers.read(bytes, start, end, field, Primitive.DOUBLE)) {
          case NUMBER ->
              numbers.isConvincing(bytes, start, end, field)
                      && !isTelephoneNumber(bytes, start, end)
                  ? fittingNumbers(numbers.plain())
                  : TypeCandidates.TEXT;
          // Infer a double. Reading the value then fails with an error that names the `decimal`
          // option.
          case AMBIGUOUS -> TypeCandidates.DOUBLE;
          case NOT_A_NUMBER -> fittingWords(bytes, start, end - start);
        };
    types.retain(fitting | types.fittingTimes(bytes, start, end - start, times));
  }

  private static boolean isTelephoneNumber(byte[] bytes, int start, int end) {
    return bytes[start] == '+'
        && end - start >= SHORTEST_TELEPHONE_NUMBER
        && !DecimalMark.POINT.occursIn(bytes, start, end)
        && !DecimalMark.COMMA.occursIn(bytes, start, end);
  }

  /** Digits with a leading zero, or too many for a bigint, are a code rather than a number. */
  private static int fittingNumbers(ByteWriter plain) {
    byte[] bytes = plain.array();
    int first = bytes[0] == '-' ? 1 : 0;
    int digitsEnd = first;
    while (digitsEnd < plain.size() && bytes[digitsEnd] >= '0' && bytes[digitsEnd] <= '9') {
      digitsEnd++;
    }
    if (digitsEnd - first > 1 && bytes[first] == '0') {
      return TypeCandidates.TEXT;
    }
    if (digitsEnd == plain.size()) {
      return Numbers.isLong(bytes, 0, digitsEnd) ? TypeCandidates.WHOLE : TypeCandidates.TEXT;
    }
    return Double.isFinite(Numbers.parseDouble(bytes, 0, plain.size()))
        ? TypeCandidates.DOUBLE
        : TypeCandidates.TEXT;
  }

  private static int fittingWords(byte[] bytes, int start, int length) {
    if (length >= "true".length()
        && Numbers.parseBoolean(bytes, start, length) != Numbers.INVALID) {
      return TypeCandidates.BOOLEAN;
    }
    return length <= "-Infinity".length()
            && NON_FINITE.contains(new String(bytes, start, length, UTF_8))
        ? TypeCandidates.DOUBLE
        : TypeCandidates.TEXT;
  }
}
