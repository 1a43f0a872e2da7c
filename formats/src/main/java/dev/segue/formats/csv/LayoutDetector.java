package dev.segue.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.text.Excerpts;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TextInput;
import dev.segue.formats.text.TextReader;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a file's separator and header from its first rows, with help from the schema if there is
 * one.
 */
final class LayoutDetector {
  /** On a tie the comma comes last, since it is also found in numbers and in prose. */
  private static final List<String> SEPARATORS = List.of("\t", ";", "|", ",");

  /** For a table of one column: ASCII's unit separator, which text does not hold. */
  private static final String NO_SEPARATOR = "\u001f";

  private static final String OTHER_FILES =
      "A glob such as `in/*.csv` in `path` leaves out a file that is no table.";
  private static final int LONGEST_SEPARATOR_LINE = 24;
  private static final int LEAST_LINES_SAMPLED = 8;

  private final TextInput input;
  private final String name;
  private final CsvDialect dialect;
  private final StructType schema;
  private final Set<String> wanted = new HashSet<>();

  /** The schema is empty while it is being inferred. */
  LayoutDetector(TextInput input, String name, CsvDialect dialect, StructType schema) {
    this.input = input;
    this.name = name;
    this.dialect = dialect;
    this.schema = schema;
    schema.names().forEach(column -> wanted.add(column.toLowerCase(Locale.ROOT)));
  }

  /** The whole lines at the front of an input's window. */
  static TextInput preview(TextInput input) {
    int end = input.limit();
    while (!input.isExhausted()
        && end > input.position()
        && input.bytes()[end - 1] != '\n'
        && input.bytes()[end - 1] != '\r') {
      end--;
    }
    return input.preview(end);
  }

  /** Detects the layout, and leaves the input before the first row of data. */
  CsvLayout detect() throws IOException {
    String announced = skipSeparatorLine();
    skipLines();
    widenWindow();
    List<TableGuess> guesses =
        guesses(dialect.separator() != null ? dialect.separator() : announced);
    if (guesses.isEmpty()) {
      return layoutWithoutRows();
    }
    TableGuess best = guesses.get(0);
    for (TableGuess guess : guesses) {
      best = rank(guess) > rank(best) ? guess : best;
    }
    return dialect.hasHeader() ? withHeader(bestByNames(best, guesses)) : withoutHeader(best);
  }

  /**
   * Excel's {@code sep=;}, which it may also have saved in quotes or with empty fields after it.
   */
  private @Nullable String skipSeparatorLine() throws IOException {
    String head =
        new String(
            input.bytes(),
            input.position(),
            Math.min(LONGEST_SEPARATOR_LINE, input.limit() - input.position()),
            UTF_8);
    int start = head.startsWith("\"") ? 1 : 0;
    if (!head.regionMatches(true, start, "sep=", 0, 4) || head.length() < start + 5) {
      return null;
    }
    String separator = head.substring(start + 4, start + 5);
    if (!CsvDialect.isSeparator(separator) || Character.isLetterOrDigit(separator.charAt(0))) {
      return null;
    }
    input.skipToLineEnd();
    return separator;
  }

  private void skipLines() throws IOException {
    int lines = dialect.skipLines() == null ? 0 : dialect.skipLines();
    while (input.line() <= lines && input.peek(0) >= 0) {
      input.skip(1);
    }
  }

  /** Rows may be so long that the head of the file holds too few. */
  private void widenWindow() throws IOException {
    int lines = 0;
    int ahead = 0;
    boolean inLine = false;
    for (int next = input.peek(0);
        next >= 0 && lines < LEAST_LINES_SAMPLED;
        next = input.peek(++ahead)) {
      boolean lineBreak = next == '\n' || next == '\r';
      lines += inLine && lineBreak ? 1 : 0;
      inLine = !lineBreak;
      if (lines >= 2 && ahead >= TextInput.HEAD_BYTES) {
        break;
      }
    }
  }

  private List<TableGuess> guesses(@Nullable String known) throws IOException {
    List<String> separators =
        new ArrayList<>(known != null ? List.of(known) : List.of(NO_SEPARATOR));
    if (known == null) {
      SEPARATORS.stream().filter(this::occurs).forEach(separators::add);
    }
    List<TableGuess> guesses = new ArrayList<>();
    for (String separator : separators) {
      List<SampledRow> rows = SampledRow.read(preview(input), separator, dialect);
      if (!rows.isEmpty()) {
        guesses.add(
            findsHeader()
                ? TableGuess.belowTitles(separator, rows)
                : TableGuess.fromTop(separator, rows));
      } else if (!separator.equals(NO_SEPARATOR)) {
        return List.of();
      }
    }
    return guesses;
  }

  private boolean findsHeader() {
    return dialect.hasHeader() && dialect.skipLines() == null;
  }

  private boolean occurs(String separator) {
    for (int i = input.position(); i < input.limit(); i++) {
      if (input.bytes()[i] == separator.charAt(0)) {
        return true;
      }
    }
    return false;
  }

  /** Without a header, a split into as many fields as the schema has is the likeliest. */
  private int rank(TableGuess guess) {
    boolean fitsSchema = !dialect.hasHeader() && guess.usualSize() == schema.size();
    return 2 * guess.score()
        + (fitsSchema ? 1 : 0)
        + (fitsSchema && guess.score() > 0 ? guess.rows().size() : 0);
  }

  /**
   * Prefers the row that names the most columns. Below the likely header one name is not enough,
   * since it may be a value.
   */
  private TableGuess bestByNames(TableGuess likely, List<TableGuess> guesses) {
    TableGuess best = likely;
    int most = likely.firstRow().matches(wanted);
    for (TableGuess guess : guesses) {
      for (int i = 0; i < (findsHeader() ? guess.rows().size() : 1) && most < schema.size(); i++) {
        SampledRow row = guess.rows().get(i);
        int matches = row.matches(wanted);
        if (matches > most
            && (matches > 1 || row.line() <= likely.firstRow().line() || row.afterGap())) {
          most = matches;
          best = new TableGuess(guess.separator(), guess.rows(), i);
        }
      }
    }
    return best;
  }

  private CsvLayout withHeader(TableGuess table) {
    SampledRow header = table.firstRow();
    String place = TextReader.place(name, header.line());
    if (!header.validText()) {
      throw new SegueException(
          place
              + ": the header has bytes that are not valid in the file's encoding. "
              + TextEncoding.ADVICE);
    } else if (header.size() == 0) {
      throw new SegueException(
          place
              + ": the header has a misplaced quote. Correct it, or set `quote`, `escape` or `skipLines`. "
              + OTHER_FILES);
    }
    Optional<String> value =
        dialect.header() == null && schema.size() == 0 ? table.valueInHeader() : Optional.empty();
    if (value.isPresent()) {
      throw new SegueException(
              place
                  + ": the first row has "
                  + Excerpts.of(value.get())
                  + ", which looks like a value and not like a column's name.")
          .withNote(
              "Set `header: false` if the file has no header, or `header: true` if that row is one.");
    }
    CsvLayout layout =
        new CsvLayout(
            table.separator(),
            header.cells(),
            header.line(),
            header.span(),
            Math.max(header.size(), table.usualSize()),
            header.padded(),
            header.quoted());
    if (schema.size() > 0
        && header.matches(wanted) == 0
        && layout.columnNames(dialect).stream().allMatch(column -> schema.find(column) < 0)) {
      throw new SegueException(
              place
                  + ": the header "
                  + Excerpts.of(String.join(table.separator(), header.cells()))
                  + " has none of the columns "
                  + Excerpts.of(String.join(", ", schema.names()))
                  + ".")
          .withNote(
              "Check `schema`, `separator` and `skipLines`, or set `header: false` if the file has no header. "
                  + OTHER_FILES);
    }
    input.skip((int) (header.end() - input.offset()));
    return layout;
  }

  private CsvLayout withoutHeader(TableGuess table) {
    int size = table.usualSize();
    for (SampledRow row : table.rows()) {
      size = row.size() == schema.size() && row.size() > 0 ? row.size() : size;
    }
    if (size == 1 && schema.size() > 1) {
      size = schema.size();
    }
    return new CsvLayout(
        table.separator(), Collections.nCopies(size, ""), 0, size, size, false, false);
  }

  private CsvLayout layoutWithoutRows() throws IOException {
    if (!input.isExhausted()) {
      throw new SegueException(
          name
              + ": no table starts near the top of the file: its lines are blank, or one passes "
              + TextInput.RECORD_LIMIT
              + ". Set `skipLines` to pass over them.");
    }
    input.skip(input.limit() - input.position());
    return CsvLayout.EMPTY;
  }
}
