package dev.segue.formats.csv;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One candidate reading of a file's first rows as a table, which is scored against the others.
 *
 * @param first the index of the table's first row, which is its header if it has one
 */
record TableGuess(String separator, List<SampledRow> rows, int first) {
  /** A boolean, a UUID, an e-mail address or a URL. */
  private static final Pattern WORDY_VALUE =
      Pattern.compile(
          "(?i)true|false|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|[^\\s@]+@[-\\w]+\\.[-\\w.]+|https?://\\S+");

  /** A time with a zone's name or half a day's, a price, or a number with a true minus sign. */
  private static final Pattern MARKED_VALUE =
      Pattern.compile(
          "(?i)\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:.*|([-\\d/.]+ )?\\d\\d?:[\\d:]+ ?[ap]m|-?\\p{Sc}[\\d,]+\\.\\d\\d|\\u2212[\\d.,]+");

  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d[\\d.,]*");

  /** Takes the table to start with the first row. */
  static TableGuess fromTop(String separator, List<SampledRow> rows) {
    return new TableGuess(separator, rows, 0);
  }

  /**
   * Takes the header to be the first row that is as wide as the table, provided that what stands
   * above it could not be a header.
   */
  static TableGuess belowTitles(String separator, List<SampledRow> rows) {
    int span = tableSpan(rows);
    int header = find(rows, i -> isAllNames(rows.get(i), span) && isHeader(rows, i));
    header =
        header >= 0
            ? header
            : find(rows, i -> isMostlyNames(rows.get(i), span) && isHeader(rows, i));
    header =
        header >= 0
            ? header
            : find(
                rows,
                i ->
                    !rows.get(i).isRemark()
                        && (rows.get(i).values() < rows.get(i).filled()
                            || (i == 0 && rows.get(i).filled() >= span)));
    return new TableGuess(separator, rows, Math.max(0, header));
  }

  /**
   * Judged by the lower half of the rows, since what stands above a table may be longer than a
   * short table.
   */
  private static int tableSpan(List<SampledRow> rows) {
    int size = usualSize(rows.subList(rows.size() / 2, rows.size()), 2);
    return size == 1
        ? Integer.MAX_VALUE
        : rows.stream()
            .filter(row -> row.size() == size)
            .mapToInt(SampledRow::span)
            .max()
            .orElse(size);
  }

  private static int find(List<SampledRow> rows, IntPredicate test) {
    return IntStream.range(0, rows.size()).filter(test).findFirst().orElse(-1);
  }

  private static boolean isAllNames(SampledRow row, int span) {
    return row.filled() >= span && row.values() == 0;
  }

  /** Years may be names, and one name may be missing, as pandas leaves its index without one. */
  private static boolean isMostlyNames(SampledRow row, int span) {
    return row.span() >= span && row.filled() >= span - 1 && row.values() < row.filled();
  }

  private static boolean isHeader(List<SampledRow> rows, int index) {
    return !isComment(rows, index) && isPreamble(rows, index);
  }

  /** A row such as {@code # Exported: Monday, 3 March} above a row of names. */
  private static boolean isComment(List<SampledRow> rows, int index) {
    return rows.get(index).isRemark()
        && index + 1 < rows.size()
        && rows.get(index + 1).values() == 0
        && rows.get(index).cells().get(0).startsWith("# ");
  }

  /**
   * Rows of several cells are passed over only for a row of names that is set apart, by a gap above
   * it or by values below it.
   */
  private static boolean isPreamble(List<SampledRow> rows, int header) {
    SampledRow names = rows.get(header);
    boolean allRemarks = true;
    boolean allUnfit = true;
    for (SampledRow above : rows.subList(0, header)) {
      boolean hasUnnamedIndex =
          above.filled() == names.filled() - 1 && above.cells().indexOf("") == 0;
      if (above.size() == 0 || hasUnnamedIndex) {
        return false;
      }
      allRemarks &= above.isRemark();
      allUnfit &=
          above.isRemark()
              || above.filled() < names.filled()
              || (above.values() > 0 && names.afterGap());
    }
    boolean valuesFollow = header + 1 < rows.size() && rows.get(header + 1).values() > 0;
    return allRemarks || (allUnfit && names.values() == 0 && (names.afterGap() || valuesFollow));
  }

  /** The commonest number of fields, of those that are large enough; the earliest on a tie. */
  private static int usualSize(List<SampledRow> rows, int least) {
    Map<Integer, Integer> counts = new HashMap<>();
    int usual = 1;
    int most = 0;
    for (SampledRow row : rows) {
      int count = row.size() < least ? 0 : counts.merge(row.size(), 1, Integer::sum);
      if (count > most) {
        most = count;
        usual = row.size();
      }
    }
    return usual;
  }

  /**
   * The first row's first cell that would be no name, if any. Years may be names, above values that
   * are not years.
   */
  Optional<String> valueInHeader() {
    List<String> cells = firstRow().cells();
    List<String> below = first + 1 < rows.size() ? rows.get(first + 1).cells() : List.of();
    for (int field = 0; field < cells.size(); field++) {
      String cell = cells.get(field);
      boolean namesYear =
          cells.size() > 1 && isYear(cell) && field < below.size() && !isYear(below.get(field));
      if ((SampledRow.isValue(cell) && !namesYear)
          || WORDY_VALUE.matcher(cell).matches()
          || MARKED_VALUE.matcher(cell).matches()
          // Inflation and infantry are shortened to `inf`.
          || (CsvInference.isNonFinite(cell) && !cell.equalsIgnoreCase("inf"))
          || (!isYear(cell) && isShapedLikeItsColumn(field))) {
        return Optional.of(cell);
      }
    }
    return cells.stream().anyMatch(TableGuess::mayBeName)
        ? Optional.empty()
        : cells.stream().filter(cell -> !cell.isEmpty()).findFirst();
  }

  /** Whether only its numbers set a cell of the first row apart from all those below it. */
  private boolean isShapedLikeItsColumn(int field) {
    String cell = firstRow().cells().get(field);
    if (!NUMBER.matcher(cell).find()) {
      return false;
    }
    List<String> shapes =
        rows.subList(first + 1, rows.size()).stream()
            .filter(row -> field < row.size() && !row.cells().equals(firstRow().cells()))
            .map(row -> row.cells().get(field))
            .filter(below -> !below.isEmpty() && !NullSpellings.isUsual(below))
            .map(TableGuess::shapeOf)
            .distinct()
            .limit(2)
            .toList();
    return shapes.equals(List.of(shapeOf(cell)));
  }

  private static String shapeOf(String cell) {
    return NUMBER.matcher(cell).replaceAll("0");
  }

  /** Beside a name, a cell such as {@code 25%} or {@code NA} may be one too, but not on its own. */
  private static boolean mayBeName(String cell) {
    boolean isFigure =
        NUMBER.matcher(cell).find() && cell.codePoints().noneMatch(Character::isLetter);
    return isYear(cell)
        || !(cell.isEmpty()
            || isFigure
            || NullSpellings.isUsual(cell)
            || CsvInference.isNonFinite(cell));
  }

  private static boolean isYear(String cell) {
    return cell.matches("(19|20)\\d\\d");
  }

  SampledRow firstRow() {
    return rows.get(first);
  }

  /** The commonest number of fields below the first row, or that row's if it is the only one. */
  int usualSize() {
    return first + 1 == rows.size()
        ? firstRow().size()
        : usualSize(rows.subList(first + 1, rows.size()), 1);
  }

  /**
   * How well the separator explains the rows: positive if most of the table is as wide as its first
   * row. Zero if that has one field.
   */
  int score() {
    if (firstRow().size() < 2) {
      return 0;
    }
    int score = 0;
    for (SampledRow row : rows.subList(first, rows.size())) {
      score += row.size() >= firstRow().span() && row.span() <= firstRow().size() ? 2 : -1;
    }
    // A guess that starts at the first row always scores, however ragged the later rows are.
    return first == 0 ? Math.max(1, score) : score - 2;
  }
}
