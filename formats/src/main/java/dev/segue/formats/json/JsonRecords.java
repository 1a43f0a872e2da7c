package dev.segue.formats.json;

import dev.segue.formats.text.BadRecord;
import dev.segue.formats.text.TextInput;
import dev.segue.formats.text.TextRecords;
import dev.segue.spi.error.Limits;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records of a JSON file: objects one after another, on lines of their own or not, or
 * inside an array. A record is parsed where it lies, and again with a fuller window if it ran over
 * the edge.
 */
final class JsonRecords implements TextRecords {
  /** With this much in the window, an ordinary record is parsed once. */
  private static final int COMFORTABLE_BYTES = 16 << 10;

  /** A failure this near the window's edge may come from a token that is cut. */
  private static final int LONGEST_WORD = 16;

  private static final int RECORD_SEPARATOR = 0x1e;
  private static final int END_OF_FILE_MARK = 0x1a;
  private static final String NULL = "null";

  private final TextInput input;
  private final JsonScanner scanner;
  private final Consumer<JsonScanner> decoder;
  private final boolean inArray;
  private boolean awaitsClosingBracket;
  private boolean atLineStart;
  private int indent;

  /**
   * Looks at the input's start for its layout.
   *
   * @param decoder reads the record at the scanner's position, or throws {@link BadJson} and keeps
   *     nothing of it
   */
  JsonRecords(TextInput input, Consumer<JsonScanner> decoder) {
    this.input = input;
    this.decoder = decoder;
    scanner = new JsonScanner();
    scanner.reset(input.bytes(), input.position(), input.limit());
    inArray = scanner.peek() == '[' && (!scanner.enter(']') || opensRecord(scanner.peek()));
  }

  private boolean opensRecord(int next) {
    return next == '{' || next == 'n' || (next == JsonScanner.END && input.endsForNow());
  }

  /** An array is still open before or after a record. */
  @Override
  public void resumed() {
    awaitsClosingBracket = inArray;
    atLineStart = false;
  }

  @Override
  public boolean hasNext() throws IOException {
    for (int next = input.peek(0); next != '{'; next = input.peek(0)) {
      if (next < 0) {
        if (awaitsClosingBracket && input.endsForNow()) {
          input.holdBack();
          return false;
        }
        return awaitsClosingBracket;
      }
      if (next == '\n' || next == '\r') {
        atLineStart = true;
        indent = 0;
      } else if (next == ' ' || next == '\t' || next == ',') {
        indent += atLineStart ? 1 : 0;
      } else if (inArray && (next == '[' || next == ']')) {
        awaitsClosingBracket = next == '[';
      } else if (next == 0xef && input.peek(1) == 0xbb && input.peek(2) == 0xbf) {
        input.skip(2);
      } else if (next == 'n' && isAtNull()) {
        input.skip(NULL.length() - 1);
      } else if (next != RECORD_SEPARATOR && next != END_OF_FILE_MARK) {
        return true;
      }
      input.skip(1);
    }
    return true;
  }

  @Override
  public @Nullable BadRecord take() throws IOException {
    if (input.limit() - input.position() < COMFORTABLE_BYTES) {
      input.fill();
    }
    atLineStart = false;
    if (input.position() == input.limit() && !input.endsForNow()) {
      awaitsClosingBracket = false;
      return input.takeBadRecord(
          0, "the file ends before the `]` that closes its array, so it may have been cut short.");
    }
    awaitsClosingBracket = inArray;
    while (true) {
      String problem = attempt(decoder);
      if (problem == null) {
        int length = scanner.position - input.position();
        if (scanner.multiline) {
          input.takeRecord(length);
        } else {
          input.takeSingleLineRecord(length);
        }
        return null;
      }
      String syntax = attempt(JsonRecords::skipRecord);
      if (syntax == null) {
        return input.takeBadRecord(scanner.position - input.position(), problem);
      }
      if (input.endsForNow() && scanner.peek() == JsonScanner.END) {
        input.holdBack();
        return BadRecord.HELD_BACK;
      }
      if (input.isExhausted() || scanner.end - scanner.position > LONGEST_WORD) {
        return takeMalformed(syntax);
      }
      if (!input.fill() && !input.isExhausted()) {
        return takeMalformed("the record passes " + TextInput.RECORD_LIMIT + ".");
      }
    }
  }

  /** An archive of a topic has this word for a tombstone. */
  private boolean isAtNull() throws IOException {
    for (int i = 0; i < NULL.length(); i++) {
      if (input.peek(i) != NULL.charAt(i)) {
        return false;
      }
    }
    return !Character.isLetterOrDigit(input.peek(NULL.length()));
  }

  /** Passes the record at a scanner's position, checking its syntax. */
  static void skipRecord(JsonScanner in) {
    in.requireRecord();
    in.skipValue(0);
  }

  private @Nullable String attempt(Consumer<JsonScanner> action) {
    scanner.reset(
        input.bytes(),
        input.position(),
        Math.min(input.limit(), input.position() + Limits.TEXT_RECORD_BYTES));
    try {
      action.accept(scanner);
      return null;
    } catch (BadJson e) {
      return e.problem();
    }
  }

  private BadRecord takeMalformed(String message) throws IOException {
    awaitsClosingBracket = false;
    int length = MalformedRecords.length(input, indent);
    BadRecord bad = input.takeBadRecord(length, message);
    while (length > Limits.TEXT_RECORD_BYTES) {
      length = MalformedRecords.length(input, indent);
      input.skip(length);
      input.moveCursor();
    }
    return bad;
  }
}
