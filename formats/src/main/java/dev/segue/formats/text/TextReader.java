package dev.segue.formats.text;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordReader;
import dev.segue.spi.connector.SpareThreads;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Origin;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a text file's records into batches. */
public final class TextReader implements RecordReader {
  private static final int MOST_BYTES_IN_BATCH = 4 << 20;

  private final TextInput input;
  private final Origin origin;
  private final TextRecords records;
  private final RowDecoder rows;
  private final long @Nullable [] lines;

  /** Those that it has reported, in lower case. */
  private final Set<String> unknownFields = new HashSet<>();

  private long fingerprintAtStart;
  private @Nullable ParallelParsing parallel;
  private SpareThreads threads = SpareThreads.NONE;

  /** Makes a format's reader over an input that stands at its start. */
  @FunctionalInterface
  public interface Factory {
    TextReader over(TextInput input) throws IOException;
  }

  /** The records must come from the input, and go to the rows. */
  public TextReader(
      TextInput input, String name, TextRecords records, RowDecoder rows, Projection projection) {
    this.input = input;
    this.origin = new Origin(name, "line", null);
    this.records = records;
    this.rows = rows;
    this.lines = projection.positions() ? new long[2 * Batch.ROWS] : null;
  }

  /**
   * Opens a file at a cursor. The reader owns the file, which is closed if opening fails.
   *
   * @param encoding null for UTF-8
   */
  public static TextReader open(
      InputFile file, String name, @Nullable Charset encoding, Cursor from, Factory factory)
      throws IOException {
    TextInput input = TextInput.open(file, name, encoding);
    try {
      return factory.over(input).resume(from);
    } catch (IOException | RuntimeException e) {
      input.close();
      throw e;
    }
  }

  /**
   * Lets spare threads parse for it, with readers from a factory. How the format reads a good
   * record must not depend on those before.
   */
  public TextReader helpedBy(Factory helpers) {
    parallel = new ParallelParsing(input, helpers);
    return this;
  }

  /**
   * Moves on to where an earlier reader stood. A file in another encoding is resumed by counting
   * records, since its offsets change when the user corrects {@code encoding}.
   */
  private TextReader resume(Cursor from) throws IOException {
    if (!input.isTranscoded()) {
      input.resume(from);
      records.resumed();
      return this;
    }
    while (input.cursor().records() < from.records() && records.hasNext()) {
      records.take();
      if (rows.size() >= Batch.ROWS) {
        rows.flush();
      }
    }
    rows.flush();
    fingerprintAtStart = input.fingerprint();
    return this;
  }

  /** A place for people: {@code in/a.json, line 3}. */
  public static String place(String name, long line) {
    return name + ", line " + line;
  }

  @Override
  public @Nullable Batch next(int mostRecords, ReadProblems problems) throws IOException {
    if (atEnd()) {
      return null;
    }
    int most = Math.min(mostRecords, Batch.ROWS);
    if (parallel == null) {
      return read(most, Long.MAX_VALUE, problems);
    }
    Cursor from = input.cursor();
    Stretch.Piece piece = parallel.next();
    Batch batch;
    if (piece != null
        && piece.records() <= most
        && unknownFields.containsAll(piece.unknownFields())) {
      parallel.taken();
      batch = take(piece);
    } else {
      batch = read(most, parallel.lastStartInBatch(), problems);
    }
    parallel.passed(from, threads);
    return batch;
  }

  @Override
  public void useThreads(SpareThreads spare) {
    threads = spare;
  }

  /** Gives a stretch's batches, and throws at a bad record. */
  void parse(Stretch stretch, Consumer<Stretch.Piece> out) throws IOException {
    input.moveTo(stretch);
    records.resumed();
    while (!atEnd() && input.offset() <= stretch.lastStart()) {
      Cursor from = new Cursor(input.cursor().records(), input.offset(), input.line());
      Batch batch = read(Batch.ROWS, stretch.lastStart(), ReadProblems.REFUSED);
      out.accept(
          new Stretch.Piece(
              from, input.cursor(), batch, input.takeChecksums(), Set.copyOf(unknownFields)));
    }
  }

  private Batch take(Stretch.Piece piece) throws IOException {
    long earlierLines = input.line() - piece.from().line();
    input.take(piece);
    records.resumed();
    long[] numbers = requireNonNull(piece.rows().origin()).positions();
    if (numbers != null) {
      Arrays.setAll(numbers, row -> numbers[row] + earlierLines);
    }
    return piece.rows();
  }

  private Batch read(int mostRecords, long lastStart, ReadProblems problems) throws IOException {
    long lastOffset = Math.min(lastStart, input.offset() + MOST_BYTES_IN_BATCH);
    int left = mostRecords;
    do {
      readRecord(problems);
    } while (--left > 0 && records.hasNext() && input.offset() <= lastOffset);
    Batch batch = rows.flush();
    return batch.withOrigin(
        lines == null
            ? origin
            : new Origin(origin.lane(), origin.unit(), Arrays.copyOf(lines, batch.size())));
  }

  private void readRecord(ReadProblems problems) throws IOException {
    long line = input.line();
    int before = rows.size();
    BadRecord bad = records.take();
    if (bad != null) {
      if (!bad.equals(BadRecord.HELD_BACK)) {
        problems.malformed(place(origin.lane(), line), bad.text(), bad.message());
      }
    } else if (lines != null) {
      // A change event gives up to two rows.
      for (int row = before; row < rows.size(); row++) {
        lines[row] = line;
      }
    }
    List<String> unknown = rows.takeUnknownFields();
    for (int i = 0; i < unknown.size(); i++) {
      unknownFields.add(unknown.get(i).toLowerCase(Locale.ROOT));
      problems.unknownField(unknown.get(i), place(origin.lane(), line));
    }
  }

  @Override
  public boolean atEnd() throws IOException {
    return !records.hasNext();
  }

  @Override
  public boolean isHoldingBack() {
    return input.isHoldingBack();
  }

  @Override
  public boolean isBetweenRecords() throws IOException {
    return records.isBetweenRecords();
  }

  @Override
  public Cursor cursor() {
    return input.cursor();
  }

  @Override
  public long fingerprint(long before) {
    return before + input.fingerprint() - fingerprintAtStart;
  }

  @Override
  public void close() throws IOException {
    if (parallel != null) {
      parallel.stop();
    }
    input.close();
  }
}
