package dev.segue.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.text.Excerpts;
import dev.segue.formats.text.InferredColumns;
import dev.segue.formats.text.Sampling;
import dev.segue.formats.text.TextInput;
import dev.segue.formats.text.TextRecords;
import dev.segue.formats.text.TypeCandidates;
import dev.segue.formats.time.TimeParser;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Infers the union of some CSV files' columns from their values. */
final class CsvInference implements Sampling.Observer {
  /** As short as an international telephone number, whose plus sign a number would lose. */
  private static final int SHORTEST_TELEPHONE_NUMBER = 9;

  private static final List<String> NON_FINITE =
      List.of("NaN", "nan", "Infinity", "-Infinity", "inf", "-inf", "Inf", "-Inf");

  /** A column without a name in its header is kept only if it has values. */
  private record Column(String name, boolean optional, TypeCandidates types) {}

  private final Map<String, Column> columns = new LinkedHashMap<>();

  /** The first file with each header, by its names in lower case. */
  private final Map<Set<String>, String> headers = new LinkedHashMap<>();

  private final Map<String, Integer> filesWithName = new HashMap<>();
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
              dialect.hasHeader() && layout.names().get(i).isEmpty(),
              new TypeCandidates());
      types[i] =
          columns.computeIfAbsent(column.name().toLowerCase(Locale.ROOT), key -> column).types();
    }
    InferredColumns.check(columns.size());
    if (dialect.header() == null) {
      noteHeader(layout.names(), name);
    }
    return new CsvRecords(
        input,
        layout,
        dialect,
        row -> {
          for (int field = 0; field < Math.min(row.size(), types.length); field++) {
            observe(row, field, types[field], numbers);
          }
          return null;
        });
  }

  private void noteHeader(List<String> names, String file) {
    Set<String> header = new LinkedHashSet<>();
    names.forEach(name -> header.add(name.toLowerCase(Locale.ROOT)));
    header.remove("");
    header.forEach(name -> filesWithName.merge(name, 1, Integer::sum));
    if (!header.isEmpty()) {
      headers.putIfAbsent(header, file);
    }
  }

  /** A first row whose names no other file has is more likely a row of text, or no table at all. */
  private void refuseLoneHeader() {
    headers.forEach(
        (header, file) -> {
          if (headers.size() > 1
              && header.stream().allMatch(name -> filesWithName.getOrDefault(name, 0) == 1)) {
            String other =
                headers.values().stream()
                    .filter(name -> !name.equals(file))
                    .findFirst()
                    .orElseThrow();
            throw new SegueException(
                    file
                        + ": its first row "
                        + Excerpts.of(String.join(", ", header))
                        + " shares no name with those of the other files, such as "
                        + other
                        + ".")
                .withNote(
                    "Set `header: false` if the files have no header, or `header: true` if theirs do differ. A glob such as `in/*.csv` in `path` leaves other files out.");
          }
        });
  }

  StructType schema() {
    refuseLoneHeader();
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
                  ? fittingNumbers(numbers.plain(), types)
                  : TypeCandidates.TEXT;
          // Infer a double. Reading the value then fails with an error that names the `decimal`
          // option.
          case AMBIGUOUS -> TypeCandidates.DOUBLE;
          case NOT_A_NUMBER -> fittingWords(bytes, start, end - start);
        };
    types.retain(fitting | types.fittingTimes(bytes, start, end - start, times));
  }

  static boolean isTelephoneNumber(byte[] bytes, int start, int end) {
    return bytes[start] == '+'
        && end - start >= SHORTEST_TELEPHONE_NUMBER
        && !DecimalMark.POINT.occursIn(bytes, start, end)
        && !DecimalMark.COMMA.occursIn(bytes, start, end);
  }

  /** Digits with a leading zero are a code rather than a number. */
  private static int fittingNumbers(ByteWriter plain, TypeCandidates types) {
    byte[] bytes = plain.array();
    int first = bytes[0] == '-' ? 1 : 0;
    boolean isCode =
        plain.size() > first + 1 && bytes[first] == '0' && Character.isDigit(bytes[first + 1]);
    return isCode ? TypeCandidates.TEXT : types.fittingNumbers(bytes, 0, plain.size());
  }

  /** Whether a word is inferred as a double. */
  static boolean isNonFinite(String word) {
    return NON_FINITE.contains(word);
  }

  private static int fittingWords(byte[] bytes, int start, int length) {
    if (length >= "true".length()
        && Numbers.parseBoolean(bytes, start, length) != Numbers.INVALID) {
      return TypeCandidates.BOOLEAN;
    }
    return length <= "-Infinity".length() && isNonFinite(new String(bytes, start, length, UTF_8))
        ? TypeCandidates.DOUBLE
        : TypeCandidates.TEXT;
  }
}
