package dev.segue.formats.json;

import dev.segue.formats.text.TextInput;
import java.io.IOException;

/** Finds where reading can go on after JSON that does not parse. */
final class MalformedRecords {
  private MalformedRecords() {}

  /**
   * The length of the malformed record at an input's position, without trailing space, or more than
   * the limit for a record if the window filled first. It ends before the next object that cannot
   * be a part of it: one that starts a line and is indented no further, or one that follows a
   * closing brace outside the record's arrays.
   *
   * <p>Brackets inside strings count too, since the record's quotes cannot be trusted.
   */
  static int length(TextInput input, int indent) throws IOException {
    int length = 0;
    int column = -1;
    int objects = 0;
    int arrays = 0;
    int afterBrace = 0;
    int ahead = 0;
    for (int next = input.peek(0); next >= 0; next = input.peek(++ahead)) {
      if (next == '\n' || next == '\r') {
        column = 0;
      } else if (next == ' ' || next == '\t') {
        column += column >= 0 ? 1 : 0;
      } else if (next == '{' && column >= 0 && column <= indent) {
        return length;
      } else {
        // A comma also stands between the objects of an array, so it needs both counts to agree.
        boolean isOutside =
            length > afterBrace ? objects == 0 && arrays == 0 : objects == 0 || arrays == 0;
        if (next == '{' && afterBrace > 0 && isOutside && opensName(input, ahead + 1)) {
          return afterBrace;
        }
        objects = Math.max(0, objects + (next == '{' ? 1 : next == '}' ? -1 : 0));
        arrays = Math.max(0, arrays + (next == '[' ? 1 : next == ']' ? -1 : 0));
        afterBrace = next == '}' ? ahead + 1 : next == ',' ? afterBrace : 0;
        column = -1;
        length = ahead + 1;
      }
    }
    return input.isExhausted() ? length : ahead;
  }

  private static boolean opensName(TextInput input, int from) throws IOException {
    int ahead = from;
    while (input.peek(ahead) >= 0 && input.peek(ahead) <= ' ') {
      ahead++;
    }
    return input.peek(ahead) == '"';
  }
}
