package dev.segue.formats.text;

import dev.segue.spi.error.SegueException;
import java.nio.charset.StandardCharsets;

/** Refuses a file that is plainly no UTF-8 text, before each of its lines becomes a bad record. */
final class BinaryFiles {
  private BinaryFiles() {}

  static void refuse(String name, byte[] head, int length, boolean hasEncoding) {
    String start = new String(head, 0, Math.min(length, 8), StandardCharsets.ISO_8859_1);
    if (start.startsWith("PAR1\u0015")) {
      throw notText(name, "Parquet. Read it with `parquet`");
    } else if (start.startsWith("Obj\u0001")) {
      throw notText(name, "Avro. Read it with `avro`");
    } else if (start.startsWith("PK\u0003\u0004") || start.startsWith("ÐÏ\u0011à")) {
      throw notText(name, "a zip archive or a spreadsheet. Unpack it, or save it as CSV");
    } else if (!hasEncoding && start.indexOf(0) >= 0) {
      throw new SegueException(
          name
              + " has zero bytes at its start, so it is no text in UTF-8. Set `encoding`, such as `UTF-16LE`, or leave the file out with a glob in `path`.");
    }
  }

  private static SegueException notText(String name, String what) {
    return new SegueException(name + " is not text: it is " + what + ".");
  }
}
