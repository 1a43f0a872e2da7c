package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.text.WordSearch;
import dev.segue.spi.bytes.LittleEndian;
import org.jspecify.annotations.Nullable;

/**
 * Finds one field of a record that fills a line, without parsing the others. It looks only at
 * quotes, braces, escapes and what may be the field's name, eight bytes at a time.
 *
 * <p>It accepts only a line that {@link JsonRecords} would take as one record, good or bad, so that
 * both count records alike. If the record is good, the value is the one that {@link ObjectReader}
 * would keep.
 */
final class LineSkimmer {
  static final int DECLINED = -1;

  /** A line that is declined is read twice, so skimming stops where that is common. */
  private static final int FIRST_CREDIT = 256;

  private static final int COST_OF_DECLINING = 2;

  /** The name, in its quotes. */
  private final byte[] token;

  private long credit = FIRST_CREDIT;

  /** Has an odd number of bits set while the scan is inside a string. */
  private long quotes;

  private LineSkimmer(String name) {
    token = ('"' + name + '"').getBytes(UTF_8);
  }

  /**
   * Null for a name that writers may spell with escapes, other than those of {@link #mayHideName}.
   */
  static @Nullable LineSkimmer of(String name) {
    return name.matches("[\\w@$. -]+") ? new LineSkimmer(name) : null;
  }

  /**
   * Passes the record at a scanner's position, and returns where the field's value starts. Or else
   * returns {@link #DECLINED}, and does not move.
   */
  int pass(JsonScanner in) {
    int value = credit > 0 && in.peek() == '{' ? skim(in) : DECLINED;
    credit += value == DECLINED ? -COST_OF_DECLINING : 1;
    return value;
  }

  private int skim(JsonScanner in) {
    byte[] bytes = in.bytes;
    int last = in.end - token.length - Long.BYTES;
    int value = DECLINED;
    int depth = 1;
    quotes = 0;
    for (int at = next(bytes, in.position + 1, last); at < last; at = next(bytes, at + 1, last)) {
      byte mark = bytes[at];
      boolean inString = (Long.bitCount(quotes) & 1) != 0;
      if (mark == '"') {
        quotes ^= 1;
        if (!inString && depth == 1 && isName(bytes, at)) {
          if (value != DECLINED || bytes[at + token.length] != ':') {
            return DECLINED;
          }
          value = at + token.length + 1;
        }
      } else if (mark == '\\' && inString && !mayHideName(bytes, at)) {
        at += bytes[at + 1] == '"' || bytes[at + 1] == '\\' ? 1 : 0;
      } else if (mark == '}' && !inString) {
        if (--depth == 0) {
          if (value == DECLINED || !endsLine(bytes, at + 1)) {
            return DECLINED;
          }
          in.position = at + 1;
          return value;
        }
      } else if (mark == '{' && !inString && !followsObject(bytes, at)) {
        depth++;
      } else if (mark == '{' || mark == '}' || mark == '\\' || (mark >= 0 && mark < ' ')) {
        return DECLINED;
      }
    }
    return DECLINED;
  }

  /**
   * The next byte that may matter, or a position past the last. It counts the quotes before that.
   */
  private int next(byte[] bytes, int from, int last) {
    int toClosingQuote = token.length - 1;
    long initial = WordSearch.repeat(token[1]);
    long passed = quotes;
    int at = from;
    for (; at < last; at += Long.BYTES) {
      long word = LittleEndian.readLong(bytes, at);
      long quoted = word ^ WordSearch.repeat('"');
      long unlikeName =
          quoted
              | (LittleEndian.readLong(bytes, at + 1) ^ initial)
              | (LittleEndian.readLong(bytes, at + toClosingQuote) ^ WordSearch.repeat('"'));
      long marks =
          WordSearch.lessThan(unlikeName, 1)
              | WordSearch.lessThan(word, ' ')
              | WordSearch.equalTo(word, '\\')
              | WordSearch.greaterThan(word, 'z');
      if (marks != 0) {
        quotes = passed ^ (WordSearch.everyZero(quoted) & (Long.lowestOneBit(marks) - 1));
        return at + WordSearch.first(marks);
      }
      passed ^= WordSearch.everyZero(quoted);
    }
    return at;
  }

  private boolean isName(byte[] bytes, int at) {
    int same = 1;
    while (same < token.length && bytes[at + same] == token[same]) {
      same++;
    }
    return same == token.length;
  }

  /** Whether an escape may stand for an ASCII character, and so for one of the name's. */
  private static boolean mayHideName(byte[] bytes, int at) {
    return bytes[at + 1] == 'u'
        && bytes[at + 2] == '0'
        && bytes[at + 3] == '0'
        && bytes[at + 4] < '8';
  }

  /** {@link MalformedRecords} would start another record at such a brace. */
  private static boolean followsObject(byte[] bytes, int at) {
    int before = at - 1;
    while (bytes[before] == ' ') {
      before--;
    }
    return bytes[before] == '}';
  }

  /** A malformed record would go on over a line that opens no object. */
  private static boolean endsLine(byte[] bytes, int at) {
    int lineFeed = bytes[at] == '\r' ? at + 1 : at;
    return bytes[lineFeed] == '\n' && bytes[lineFeed + 1] == '{';
  }
}
