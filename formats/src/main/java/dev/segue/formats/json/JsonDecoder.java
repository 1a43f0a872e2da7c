package dev.segue.formats.json;

import dev.segue.formats.UnknownFields;
import dev.segue.formats.text.Excerpts;
import dev.segue.formats.text.ProjectedRows;
import dev.segue.formats.text.RowDecoder;
import dev.segue.formats.text.TextInput;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.text.Utf8;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.error.Limits;
import dev.segue.spi.source.Projection;
import dev.segue.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses JSON records from bytes straight into columns, for one thread. Names match in any letter
 * case, and a field that a record lacks is null, but a record with only other fields is bad. A
 * field that the projection does not use is checked for its syntax only.
 */
public final class JsonDecoder implements RowDecoder {
  private static final int MOST_NAMES = 60;

  private final JsonScanner scanner = new JsonScanner();
  private final UnknownFields unknown = new UnknownFields();
  private final ProjectedRows rows;
  private final ObjectReader fields;
  private final List<String> columns;

  public JsonDecoder(Projection projection, TimeFormats formats) {
    this(projection, formats, TypeOrigin.DECLARED);
  }

  public JsonDecoder(Projection projection, TimeFormats formats, TypeOrigin origin) {
    rows = new ProjectedRows(projection);
    columns = projection.schema().names();
    fields =
        new ObjectReader(
            projection.schema(), rows::column, SchemaPath.lenient(formats, origin, unknown));
  }

  /**
   * Appends the one record that the bytes hold. The word {@code null} is a tombstone, and gives no
   * row.
   *
   * @return null, or else what is wrong with the record, of which nothing is then kept
   */
  public @Nullable String decode(byte[] bytes, int start, int length) {
    if (length > Limits.TEXT_RECORD_BYTES) {
      return "the record passes " + TextInput.RECORD_LIMIT + ".";
    }
    int end = start + length;
    scanner.reset(bytes, Utf8.hasByteOrderMark(bytes, start, end) ? start + 3 : start, end);
    boolean isTombstone = scanner.peek() == 'n';
    try {
      if (isTombstone) {
        scanner.skipWord("null");
      } else {
        readValues(scanner);
      }
      if (scanner.peek() != JsonScanner.END) {
        throw scanner.expected("the end of the record");
      }
    } catch (BadJson e) {
      rows.discardRow();
      return e.problem();
    }
    if (!isTombstone) {
      rows.endRow();
    }
    return null;
  }

  /** Appends the record at a scanner's position, or throws and keeps nothing of it. */
  void read(JsonScanner in) {
    try {
      readValues(in);
    } catch (BadJson e) {
      rows.discardRow();
      throw e;
    }
    rows.endRow();
  }

  /**
   * As {@link #read}, for a projection of one field. It may take a malformed record for a good one.
   */
  void skim(JsonScanner in, RecordSkimmer skimmer, int field) {
    int start = in.position;
    int value = skimmer.pass(in);
    if (value != RecordSkimmer.DECLINED) {
      int end = in.position;
      in.position = value;
      try {
        fields.readerOf(field).read(in);
        in.position = end;
        rows.endRow();
        return;
      } catch (BadJson e) {
        rows.discardRow();
        in.position = start;
      }
    }
    read(in);
  }

  private void readValues(JsonScanner in) {
    in.requireRecord();
    int start = in.position;
    if (!fields.read(in, rows.size()) && !columns.isEmpty()) {
      in.position = start;
      requireNoFields(in);
    }
  }

  /** A record with only other fields would be a row of nulls, and its data lost in silence. */
  private void requireNoFields(JsonScanner in) {
    List<String> names = new ArrayList<>();
    for (boolean more = in.enter('}'); more && names.size() < MOST_NAMES; more = in.proceed('}')) {
      in.scanName();
      names.add(in.textAsString());
      in.skipValue(1);
    }
    if (!names.isEmpty()) {
      throw new BadJson(
          "the record has the fields "
              + Excerpts.of(String.join(", ", names))
              + ", but none of the columns "
              + Excerpts.of(String.join(", ", columns))
              + ". Correct `schema`. To unwrap an envelope, declare the field that holds the data, as in `schema: payload struct<id int>`, and then `select: payload.*`.");
    }
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public Batch flush() {
    return rows.flush();
  }

  /** A field inside a struct is named by its path, such as {@code who.age}. */
  @Override
  public List<String> takeUnknownFields() {
    return unknown.take();
  }
}
