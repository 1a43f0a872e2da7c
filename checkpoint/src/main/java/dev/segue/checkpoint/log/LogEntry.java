package dev.segue.checkpoint.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.Damage;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/** One file of the log: JSON whose checksum covers every byte after the checksum itself. */
record LogEntry(long format, long position, long epoch, Node stored) {
  private static final long FORMAT = 2;
  private static final int CHECKSUM_AT = opening(FORMAT).length();
  private static final int CHECKED_FROM = CHECKSUM_AT + 8;

  /** An entry in today's format. */
  LogEntry(long position, long epoch, Node state) {
    this(FORMAT, position, epoch, state);
  }

  /** Its state in today's format. */
  Node state() {
    return format == FORMAT ? stored : FormatOne.upgrade(stored);
  }

  /**
   * A copy for a run that takes over. It keeps its format, so that a run which is then refused
   * changes none.
   */
  LogEntry copyFor(long newEpoch) {
    return new LogEntry(format, position + 1, newEpoch, stored);
  }

  byte[] encode() {
    String body =
        "\", \"position\": "
            + position
            + ", \"epoch\": "
            + epoch
            + ", \"state\":\n"
            + NodeJson.compact(stored)
            + "\n}\n";
    byte[] content = (opening(format) + "00000000" + body).getBytes(UTF_8);
    byte[] checksum = checksumOf(content).getBytes(UTF_8);
    System.arraycopy(checksum, 0, content, CHECKSUM_AT, checksum.length);
    return content;
  }

  static LogEntry decode(String path, long position, byte[] content) {
    Node.Entries fields = parse(path, content);
    if (!(fields.get("format") instanceof Node.Scalar format)) {
      throw Damage.damaged(path, "it has no format version");
    }
    if (!(format.value() instanceof Long version) || version < 1 || version > FORMAT) {
      throw Damage.unknownFormat(path, format.text(), FORMAT);
    }
    if (content.length < CHECKED_FROM
        || !new String(content, 0, CHECKED_FROM, UTF_8)
            .equals(opening(version) + checksumOf(content))) {
      throw Damage.damaged(path, "its checksum does not match");
    }
    long written = number(fields, "position");
    if (written != position) {
      throw Damage.damaged(path, "it holds entry " + written + " of the log");
    }
    return new LogEntry(
        version, position, number(fields, "epoch"), requireNonNull(fields.get("state")));
  }

  private static String opening(long format) {
    return "{\"format\": " + format + ", \"checksum\": \"";
  }

  private static Node.Entries parse(String path, byte[] content) {
    if (content.length == 0) {
      throw Damage.damaged(path, "it is empty");
    }
    try {
      return NodeJson.parse(new String(content, UTF_8)) instanceof Node.Entries fields
          ? fields
          : Node.Entries.EMPTY;
    } catch (SegueException | NumberFormatException e) {
      throw Damage.damaged(path, "it is cut short, or is not JSON");
    }
  }

  private static long number(Node.Entries fields, String key) {
    return Long.parseLong(((Node.Scalar) requireNonNull(fields.get(key))).text());
  }

  private static String checksumOf(byte[] content) {
    CRC32C checksum = new CRC32C();
    checksum.update(content, CHECKED_FROM, content.length - CHECKED_FROM);
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }
}
