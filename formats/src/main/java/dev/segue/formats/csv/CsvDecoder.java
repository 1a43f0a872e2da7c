package dev.segue.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.text.Excerpts;
import dev.segue.formats.text.ProjectedRows;
import dev.segue.formats.text.RowDecoder;
import dev.segue.formats.text.TextColumn;
import dev.segue.formats.text.TextReader;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeParser;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Appends one file's rows to the columns of a projection. */
final class CsvDecoder implements RowDecoder {
  private static final int ABSENT = -1;

  /** A used column, and the field of each row that it takes. */
  private record Column(
      String name, int field, VectorBuilder builder, TextColumn text, boolean numeric) {}

  private final CsvLayout layout;
  private final CsvDialect dialect;
  private final NullSpellings nulls;
  private final LocalNumbers numbers;
  private final ProjectedRows rows;
  private final Column[] columns;
  private final boolean isInferred;
  private List<String> unknown;

  CsvDecoder(
      String name,
      CsvLayout layout,
      LocalNumbers numbers,
      CsvFormat format,
      Projection projection) {
    this.numbers = numbers;
    this.layout = layout;
    dialect = format.dialect();
    isInferred = format.origin() == TypeOrigin.INFERRED;
    nulls = new NullSpellings(dialect);
    rows = new ProjectedRows(projection);
    StructType schema = projection.schema();
    List<String> names = layout.columnNames(dialect);
    int[] fields = fieldsOf(schema, layout, dialect);
    TimeParser times = new TimeParser(format.times());
    BitSet known = new BitSet();
    List<Column> used = new ArrayList<>();
    for (int i = 0; i < schema.size(); i++) {
      int field = fields[i];
      if (field != ABSENT) {
        known.set(field);
      }
      VectorBuilder builder = rows.column(i);
      if (builder != null) {
        check(schema.fields().get(i), field, name);
        used.add(
            new Column(
                schema.name(i),
                field,
                builder,
                new TextColumn(schema.name(i), builder, times, format.origin()),
                schema.type(i).isNumeric()));
      }
    }
    columns = used.toArray(new Column[0]);
    unknown =
        IntStream.range(0, names.size())
            .filter(
                field ->
                    !known.get(field)
                        && (layout.headerLine() == 0 || !layout.names().get(field).isEmpty()))
            .mapToObj(names::get)
            .toList();
  }

  /** The fields of a row that a schema takes as numbers. */
  static BitSet numericFields(CsvLayout layout, CsvDialect dialect, StructType schema) {
    int[] fields = fieldsOf(schema, layout, dialect);
    BitSet numeric = new BitSet();
    for (int i = 0; i < fields.length; i++) {
      if (fields[i] != ABSENT) {
        numeric.set(fields[i], schema.type(i).isNumeric());
      }
    }
    return numeric;
  }

  /** The field of a row that each of a schema's columns takes. */
  private static int[] fieldsOf(StructType schema, CsvLayout layout, CsvDialect dialect) {
    List<String> names = layout.columnNames(dialect);
    StructType header =
        new StructType(names.stream().map(column -> new Field(column, Primitive.STRING)).toList());
    return IntStream.range(0, schema.size())
        .map(i -> dialect.hasHeader() ? header.find(schema.name(i)) : i < names.size() ? i : ABSENT)
        .toArray();
  }

  private void check(Field column, int field, String file) {
    if (field != ABSENT && column.type().isNested()) {
      throw new SegueException(
          file
              + ": column `"
              + column.name()
              + "` is "
              + column.type()
              + ", which CSV cannot hold. Read it as a string, and use `from_json`.");
    }
    if (field == ABSENT && layout.names().stream().anyMatch(column.name()::equalsIgnoreCase)) {
      throw new SegueException(
          TextReader.place(file, layout.headerLine())
              + ": the header has the column `"
              + column.name()
              + "` more than once. Rename one, or in `schema` use the names "
              + Excerpts.of(String.join(", ", layout.columnNames(dialect)))
              + ".");
    }
  }

  /** Appends a row, or keeps nothing of it and returns what is wrong. */
  @Nullable String decode(CsvRow row) {
    for (Column column : columns) {
      String problem = append(column, row);
      if (problem != null) {
        rows.discardRow();
        return problem;
      }
    }
    rows.endRow();
    return null;
  }

  private @Nullable String append(Column column, CsvRow row) {
    int field = column.field();
    if (field == ABSENT || field >= row.size()) {
      column.builder().appendNull();
      return null;
    }
    if (column.builder().type() == Primitive.STRING) {
      appendText(row, field, (BytesBuilder) column.builder());
      return null;
    }
    byte[] bytes = row.bytes();
    int start = row.trimmedStart(field);
    int end = row.trimmedEnd(field);
    if (row.start(field) == row.end(field)
        && row.isQuoted(field)
        && column.builder() instanceof BytesBuilder binary) {
      binary.append(bytes, start, 0);
    } else if (nulls.isNullValue(bytes, start, end)) {
      column.builder().appendNull();
    } else if (column.numeric() && !isPlain(bytes, start, end, field)) {
      return appendLocalNumber(column, bytes, start, end);
    } else if (!column.text().append(bytes, start, end - start)) {
      return misfit(column, bytes, start, end);
    }
    return null;
  }

  private void appendText(CsvRow row, int field, BytesBuilder builder) {
    int start =
        layout.padded() && !row.isQuoted(field) ? row.trimmedStart(field) : row.start(field);
    if (nulls.isNullText(row, field, start, layout)) {
      builder.appendNull();
    } else {
      if (dialect.escapeFormulas() && FormulaGuard.isPresent(row.bytes(), start, row.end(field))) {
        start++;
      }
      builder.append(row.bytes(), start, row.end(field) - start);
    }
  }

  /** Whether a cast would read a number as the file means it. */
  private boolean isPlain(byte[] bytes, int start, int end, int field) {
    for (int i = start; i < end; i++) {
      if (bytes[i] < '-' || (bytes[i] == '.' && numbers.markOf(field) != DecimalMark.POINT)) {
        return false;
      }
    }
    return true;
  }

  private @Nullable String appendLocalNumber(Column column, byte[] bytes, int start, int end) {
    LocalNumbers.Reading reading =
        numbers.read(bytes, start, end, column.field(), column.builder().type());
    if (reading == LocalNumbers.Reading.AMBIGUOUS) {
      return "column `"
          + column.name()
          + "`: "
          + Excerpts.of(bytes, start, end - start)
          + " is ambiguous: its mark may stand before a fraction or between thousands. Set `decimal` to the file's decimal mark, `'.'` or `','`.";
    }
    TextColumn text = column.text();
    if (reading == LocalNumbers.Reading.NOT_A_NUMBER) {
      return !DecimalMark.POINT.occursIn(bytes, start, end)
              && text.append(bytes, start, end - start)
          ? null
          : misfit(column, bytes, start, end);
    }
    ByteWriter plain = numbers.plain();
    if (isInferred && CsvInference.isTelephoneNumber(bytes, start, end)) {
      // Inference takes any other plus sign for part of a number.
      byte[] signed = ("+" + new String(plain.array(), 0, plain.size(), UTF_8)).getBytes(UTF_8);
      return text.misfit(signed, 0, signed.length);
    } else if (text.append(plain.array(), 0, plain.size())) {
      return null;
    }
    return text.wouldChange(plain.array(), 0, plain.size())
        ? text.misfit(plain.array(), 0, plain.size())
        : misfit(column, bytes, start, end);
  }

  private static String misfit(Column column, byte[] bytes, int start, int end) {
    if (column.text().wouldChange(bytes, start, end - start)) {
      return column.text().misfit(bytes, start, end - start);
    }
    boolean hasMark =
        DecimalMark.POINT.occursIn(bytes, start, end)
            || DecimalMark.COMMA.occursIn(bytes, start, end);
    return column.text().misfit(bytes, start, end - start)
        + (column.numeric() && hasMark
            ? " `decimal` sets the decimal mark."
            : " If it stands for null, list it in `nullValue`.");
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public Batch flush() {
    return rows.flush();
  }

  @Override
  public List<String> takeUnknownFields() {
    List<String> taken = unknown;
    unknown = List.of();
    return taken;
  }
}
