package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.segue.formats.text.TextInput;

/**
 * Finds one field of a record without parsing the others. It looks only for braces, escapes and the
 * field's name, with the searches of {@link String}, which the JVM runs as vector instructions.
 *
 * <p>It accepts only what {@link JsonRecords} would take as one record, good or bad, so that both
 * count records alike. If the record is good, the value is the one that {@link ObjectReader} would
 * keep.
 */
final class RecordSkimmer {
  static final int DECLINED = -1;

  /** A record that is declined is read twice, so skimming stops where that is common. */
  private static final int FIRST_CREDIT = 256;

  private static final int COST_OF_DECLINING = 2;

  /** The most bytes that are looked at from a brace or the end of the name. */
  private static final int LOOKAHEAD = 5;

  /** How every escape of a character that a name may have starts. */
  private static final String ASCII_ESCAPE = "\\u00";

  private final TextInput input;

  /** The name, in its quotes. */
  private final String token;

  /** The token without its opening quote. */
  private final String tokenTail;

  private long credit = FIRST_CREDIT;

  /** The input's window, a character for each byte. */
  private String window = "";

  private long windowOffset;

  // The next of each in the window, or the window's length if there is none.
  private int opening;
  private int closing;
  private int escape;
  private int name;

  RecordSkimmer(TextInput input, String name) {
    this.input = input;
    tokenTail = name + '"';
    token = '"' + tokenTail;
  }

  /** Whether a name has only characters whose escapes {@link #mayHideName} knows. */
  static boolean canFind(String name) {
    return name.matches("[\\w@$. -]+");
  }

  /**
   * Passes the record at a scanner's position, and returns where the field's value starts. Or else
   * returns {@link #DECLINED}, and does not move.
   */
  int pass(JsonScanner in) {
    if (credit <= 0 || in.peek() != '{') {
      return DECLINED;
    }
    searchFrom(in.position + 1);
    int firstEscape = escape;
    int value = skim(in);
    if (value == DECLINED) {
      // The next record may start before where the searches have come to.
      opening = closing = name = 0;
      escape = firstEscape;
    }
    credit += value == DECLINED ? -COST_OF_DECLINING : 1;
    return value;
  }

  /**
   * It counts braces without knowing where strings are. An opening one that {@link #opensValue} is
   * in no string of a good record. A closing one in a string can only end the count early: in the
   * middle of a line, or in a record that is bad anyway.
   */
  private int skim(JsonScanner in) {
    byte[] bytes = in.bytes;
    int last = in.end - token.length() - LOOKAHEAD;
    int value = DECLINED;
    for (int depth = 1; closing < last; ) {
      if (name < closing && name < opening) {
        if (depth == 1) {
          if (value != DECLINED || bytes[name - 1] == '\\' || bytes[name + token.length()] != ':') {
            return DECLINED;
          }
          value = name + token.length() + 1;
        }
        name = nextName(name + 1);
      } else if (opening < closing) {
        if (!opensValue(bytes, opening)) {
          return DECLINED;
        }
        depth++;
        opening = next('{', opening + 1);
      } else if (--depth > 0) {
        closing = next('}', closing + 1);
      } else if (value != DECLINED
          && endsLine(bytes, closing + 1)
          && !mayHideName(bytes, closing)) {
        in.position = closing + 1;
        return value;
      } else {
        return DECLINED;
      }
    }
    return DECLINED;
  }

  /** Repeats each search whose result lies before a position, or in an earlier window. */
  private void searchFrom(int from) {
    long offset = input.offset() - input.position();
    if (offset != windowOffset || input.limit() != window.length()) {
      window = new String(input.bytes(), 0, input.limit(), ISO_8859_1);
      windowOffset = offset;
      opening = closing = escape = name = 0;
    }
    opening = opening < from ? next('{', from) : opening;
    closing = closing < from ? next('}', from) : closing;
    escape = escape < from ? nextEscape(from) : escape;
    name = name < from ? nextName(from) : name;
  }

  private int next(char character, int from) {
    int index = window.indexOf(character, from);
    return index < 0 ? window.length() : index;
  }

  private int next(String text, int from) {
    int index = window.indexOf(text, from);
    return index < 0 ? window.length() : index;
  }

  /** Quotes are everywhere, and each would stop a search that began with one. */
  private int nextName(int from) {
    int found = next(tokenTail, from + 1);
    while (found < window.length() && window.charAt(found - 1) != '"') {
      found = next(tokenTail, found + 1);
    }
    return found < window.length() ? found - 1 : found;
  }

  /** The search for one character is the faster, and most text has no backslash. */
  private int nextEscape(int from) {
    return next(ASCII_ESCAPE, next('\\', from));
  }

  /** Whether an escape before a position stands for a character that the name has. */
  private boolean mayHideName(byte[] bytes, int end) {
    for (; escape < end; escape = nextEscape(escape + 1)) {
      if (token.indexOf(JsonStrings.codeUnit(bytes, escape, end)) >= 0) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a brace opens an object as a value. A quote after it must be seen to start a name, and
   * not to end a string. At a brace in any other place, {@link MalformedRecords} might start
   * another record.
   */
  private static boolean opensValue(byte[] bytes, int brace) {
    byte before = bytes[brace - 1] == ' ' ? bytes[brace - 2] : bytes[brace - 1];
    byte initial = bytes[brace + 2];
    return (before == ':' || before == '[' || before == ',')
        && (bytes[brace + 1] == '}'
            || (bytes[brace + 1] == '"' && (initial & 0xff) > ' ' && ",:]}".indexOf(initial) < 0));
  }

  /** A malformed record would go on over a line that opens no object. */
  private static boolean endsLine(byte[] bytes, int at) {
    int lineFeed = bytes[at] == '\r' ? at + 1 : at;
    return bytes[lineFeed] == '\n' && bytes[lineFeed + 1] == '{';
  }
}
