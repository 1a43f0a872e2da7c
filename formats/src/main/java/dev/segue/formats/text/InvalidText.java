package dev.segue.formats.text;

import dev.segue.spi.bytes.ByteWriter;

/**
 * What to do with a value that is not valid UTF-8. It is decided for each value, so that the file's
 * offsets stay valid for seeking.
 */
public enum InvalidText {
  /** The input is known to be Unicode, so the value is damaged. */
  REFUSE,
  /** Nothing has shown the file to be UTF-8, so the value is Windows-1252. */
  READ_AS_WINDOWS_1252;

  /** The characters of bytes 0x80 to 0x9f; a space marks a byte that has none. */
  private static final String WINDOWS_EXTRAS = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";

  /** Writes such a value as UTF-8, or returns false. */
  public boolean repair(byte[] bytes, int start, int end, ByteWriter out) {
    if (this == REFUSE) {
      return false;
    }
    for (int i = start; i < end; i++) {
      int code = bytes[i] & 0xff;
      int character = code >= 0x80 && code < 0xa0 ? WINDOWS_EXTRAS.charAt(code - 0x80) : code;
      if (character == ' ' && code != ' ') {
        return false;
      }
      Utf8.write(character, out);
    }
    return true;
  }
}
