package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.text.Excerpts;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.Utf8;
import dev.segue.formats.text.WordSearch;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.error.Limits;
import dev.segue.spi.vector.BytesBuilder;

/**
 * Steps over the tokens of JSON in a byte array, and throws {@link BadJson} at the first that is
 * wrong. The last string or number scanned is left in fields, so that nothing is allocated.
 */
final class JsonScanner {
  /** What {@link #peek} gives at the end. */
  static final int END = -1;

  private static final int MOST_EXACT_DIGITS = 18;
  private static final int CONTEXT_BYTES = 30;
  private static final int LEAST_STRING_ROOM = 64;

  private final ByteWriter unescaped = new ByteWriter(0);

  byte[] bytes = {};
  int position;
  int end;

  /** Whether a line break was passed since {@link #reset}. */
  boolean multiline;

  /** The last string, as valid UTF-8 without escapes. */
  byte[] text = {};

  int textStart;
  int textLength;

  /**
   * Whether the last number is exactly {@code digits / 10^scale}. One with an exponent or many
   * digits is not.
   */
  boolean simple;

  boolean negative;
  long digits;
  int scale;

  void reset(byte[] source, int start, int limit) {
    bytes = source;
    position = start;
    end = limit;
    multiline = false;
  }

  /** Moves to the next token, and returns its first byte. */
  int peek() {
    if (position < end) {
      int next = bytes[position];
      if (next > ' ') {
        return next;
      }
    }
    return peekAfterSpace();
  }

  private int peekAfterSpace() {
    for (; position < end; position++) {
      int next = bytes[position] & 0xff;
      if (next == '\n' || next == '\r') {
        multiline = true;
      } else if (next != ' ' && next != '\t') {
        return next;
      }
    }
    return END;
  }

  /** Passes an opening bracket, and says whether anything stands before its closing one. */
  boolean enter(char closing) {
    position++;
    if (peek() != closing) {
      return true;
    }
    position++;
    return false;
  }

  /** Passes a comma and returns true, or the closing bracket and returns false. */
  boolean proceed(char closing) {
    int next = peek();
    if (next != ',' && next != closing) {
      throw expected("`,` or `" + closing + "`");
    }
    position++;
    return next == ',';
  }

  /** Scans a name and its colon. */
  void scanName() {
    requireName();
    scanString();
    skipColon();
  }

  void requireName() {
    if (peek() != '"') {
      throw expected("a name in double quotes");
    }
  }

  void skipColon() {
    if (peek() != ':') {
      throw expected("`:`");
    }
    position++;
  }

  /** Scans the string that opens at the position. */
  void scanString() {
    int start = position + 1;
    int stop = endOfPlainText(start, WordSearch.HIGH_BITS);
    if (stop < end && bytes[stop] == '"') {
      position = stop + 1;
      keepText(bytes, start, stop - start);
    } else {
      scanUnusualString(start, stop);
    }
  }

  /**
   * Appends the string that opens at the position, copying each word as it is scanned. It declines,
   * and does not move, if the string is not valid, has a Unicode escape, or nears an array's end.
   */
  boolean appendString(BytesBuilder out) {
    byte[] source = bytes;
    byte[] target = out.reserve(LEAST_STRING_ROOM);
    int first = out.nextStart();
    int from = position + 1;
    int to = first;
    int room = Math.min(target.length - to, source.length - from) - Long.BYTES;
    long bits = 0;
    for (int last = Math.min(end, from + room); from < last; ) {
      long word = LittleEndian.readLong(source, from);
      LittleEndian.writeLong(target, to, word);
      long marks = JsonStrings.needingEscape(word);
      if (marks == 0) {
        bits |= word;
        from += Long.BYTES;
        to += Long.BYTES;
        continue;
      }
      bits |= word & (marks ^ (marks - 1));
      from += WordSearch.first(marks);
      to += WordSearch.first(marks);
      if (source[from] == '"' && from < end) {
        if ((bits & WordSearch.HIGH_BITS) != 0 && !Utf8.isValid(target, first, to)) {
          return false;
        }
        out.endRow(to - first);
        position = from + 1;
        return true;
      }
      byte unescaped = source[from] == '\\' ? JsonStrings.unescaped(source[from + 1]) : 0;
      if (unescaped == 0) {
        return false;
      }
      target[to++] = unescaped;
      from += 2;
    }
    return false;
  }

  private void scanUnusualString(int start, int asciiEnd) {
    int plain = start;
    position = endOfPlainText(asciiEnd, 0);
    unescaped.resize(0);
    while (position < end && bytes[position] == '\\') {
      requireEscape();
      unescaped.write(bytes, plain, position - plain);
      plain = JsonStrings.unescape(bytes, position, end, unescaped);
      position = endOfPlainText(plain, 0);
    }
    int stop = position;
    skipClosingQuote();
    keepValidText(start, stop);
    if (plain > start) {
      unescaped.write(bytes, plain, stop - plain);
      keepText(unescaped.array(), 0, unescaped.size());
    }
  }

  /** Makes a stretch of the input the last string. */
  void keepValidText(int start, int stop) {
    if (!Utf8.isValid(bytes, start, stop)) {
      throw new BadJson(
          "the text "
              + Excerpts.of(bytes, start, stop - start)
              + " is not valid in its encoding. "
              + TextEncoding.ADVICE);
    }
    keepText(bytes, start, stop - start);
  }

  private void keepText(byte[] source, int start, int length) {
    // Skip the store if the array is the same, as it nearly always is, to avoid the collector's
    // write barrier.
    if (text != source) {
      text = source;
    }
    textStart = start;
    textLength = length;
  }

  String textAsString() {
    return new String(text, textStart, textLength, UTF_8);
  }

  /**
   * The first quote, backslash or control character, or the first byte with one of the given bits.
   */
  private int endOfPlainText(int start, long stopBits) {
    byte[] source = bytes;
    int index = start;
    for (int last = end - Long.BYTES; index <= last; index += Long.BYTES) {
      long word = LittleEndian.readLong(source, index);
      long marks = JsonStrings.needingEscape(word) | (word & stopBits);
      if (marks != 0) {
        return index + WordSearch.first(marks);
      }
    }
    while (index < end
        && !JsonStrings.needsEscape(source[index])
        && (source[index] & stopBits) == 0) {
      index++;
    }
    return index;
  }

  private void skipString() {
    position = endOfPlainText(position + 1, 0);
    while (position < end && bytes[position] == '\\') {
      position = endOfPlainText(position + requireEscape(), 0);
    }
    skipClosingQuote();
  }

  /** The length of the escape at the position. */
  private int requireEscape() {
    int length = JsonStrings.escapeLength(bytes, position, end);
    if (length == 0) {
      throw expected("an escape such as `\\n`, `\\\\` or `\\u00e9`");
    }
    return length;
  }

  private void skipClosingQuote() {
    if (position == end || bytes[position] != '"') {
      throw expected("the closing quote of a string");
    }
    position++;
  }

  /**
   * Scans the number at the position. {@code NaN} and {@code Infinity} count, since Python writes
   * them.
   */
  void scanNumber() {
    negative = position < end && bytes[position] == '-';
    int first = negative ? position + 1 : position;
    digits = 0;
    int index = addDigits(first);
    int count = index - first;
    if (count == 0 || (count > 1 && bytes[first] == '0')) {
      scanNonFinite(first);
      return;
    }
    scale = 0;
    if (index < end && bytes[index] == '.') {
      position = index + 1;
      index = addRequiredDigits();
      scale = index - position;
    }
    simple = count + scale <= MOST_EXACT_DIGITS;
    position = index;
    if (index < end && (bytes[index] | 0x20) == 'e') {
      skipExponent();
    }
  }

  private int addDigits(int start) {
    byte[] source = bytes;
    long value = digits;
    int index = start;
    for (int digit; index < end && (digit = source[index] - '0') >= 0 && digit <= 9; index++) {
      value = value * 10 + digit;
    }
    digits = value;
    return index;
  }

  private int addRequiredDigits() {
    int stop = addDigits(position);
    if (stop == position) {
      throw expected("a digit");
    }
    return stop;
  }

  private void skipExponent() {
    simple = false;
    position++;
    if (position < end && (bytes[position] == '-' || bytes[position] == '+')) {
      position++;
    }
    position = addRequiredDigits();
  }

  private void scanNonFinite(int first) {
    simple = false;
    if (first < end && bytes[first] == 'I') {
      position = first;
      skipWord("Infinity");
    } else {
      skipWord("NaN");
    }
  }

  void skipWord(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (position + i >= end || bytes[position + i] != word.charAt(i)) {
        throw expected("a value");
      }
    }
    position += word.length();
  }

  /**
   * Passes one value, checking its syntax.
   *
   * @param depth how many objects and arrays it lies in
   */
  void skipValue(int depth) {
    switch (peek()) {
      case '"' -> skipString();
      case '{', '[' -> skipNested(depth + 1);
      case 't' -> skipWord("true");
      case 'f' -> skipWord("false");
      case 'n' -> skipWord("null");
      default -> scanNumber();
    }
  }

  /** As {@link #skipValue}, and also checks the encoding of its strings. */
  void skipValidValue(int depth) {
    int first = peek();
    int start = position;
    if (first == '"') {
      scanString();
    } else {
      skipValue(depth);
      if (first == '{' || first == '[') {
        keepValidText(start, position);
      }
    }
  }

  private void skipNested(int depth) {
    if (depth > Limits.NESTING_LEVELS) {
      throw BadJson.tooDeep();
    }
    char closing = bytes[position] == '{' ? '}' : ']';
    for (boolean more = enter(closing); more; more = proceed(closing)) {
      if (closing == '}') {
        requireName();
        skipString();
        skipColon();
      }
      skipValue(depth);
    }
  }

  /** Throws unless an object opens at the next token. */
  void requireRecord() {
    if (peek() != '{') {
      throw expected("a record, which is an object in `{` and `}`,");
    }
  }

  BadJson expected(String what) {
    int stop = position;
    while (stop < end
        && stop - position < CONTEXT_BYTES
        && bytes[stop] != '\n'
        && bytes[stop] != '\r') {
      stop++;
    }
    String found =
        position == end
            ? "the text ends"
            : stop == position
                ? "the line ends"
                : "it has " + Excerpts.of(bytes, position, stop - position);
    return new BadJson(
        "this is not valid JSON: "
            + found
            + " where "
            + what
            + " should be."
            + (position < end && bytes[position] == 0 ? " " + TextEncoding.ADVICE : ""));
  }
}
