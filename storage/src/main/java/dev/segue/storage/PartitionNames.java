package dev.segue.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The names of {@code key=value} folders, as Hive, Spark and DuckDB spell them. */
public final class PartitionNames {
  /** Stands for null, and for empty text in a file that {@link #isMarkedEmpty}. */
  public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  /**
   * Stands for text that is empty, or too long for a name. The files in that folder store the
   * column.
   */
  public static final String IN_FILE = "__VALUE_IN_FILE__";

  private static final String UNSAFE = "\"#%'*/:<=>?[\\]^{|}\u007f";

  /** Under a locale such as POSIX, the JVM can name no file beyond ASCII. */
  private static final boolean NAMES_ARE_UTF8 =
      "UTF-8".equalsIgnoreCase(System.getProperty("sun.jnu.encoding"));

  private PartitionNames() {}

  /** A column's name as a key. It never makes its folder a hidden one. */
  public static String encodeKey(String column) {
    String safe = escape(column);
    return safe.startsWith(".") || safe.startsWith("_") ? escapeFirst(safe) : safe;
  }

  /** A value as it stands after the {@code =}. Spark refuses a table where that is nothing. */
  public static String encodeValue(@Nullable String value) {
    if (value == null) {
      return NULL;
    } else if (value.isEmpty()) {
      return IN_FILE;
    }
    return isReserved(value) ? escapeFirst(value) : escape(value);
  }

  /**
   * Whether some readers would mistake an encoded value, so that the files store the column too.
   */
  public static boolean isMistakable(String encoded) {
    return !encoded.equals(NULL) && isReserved(decode(encoded));
  }

  /**
   * Whether a file's name says that a {@link #NULL} above it means empty text, as in the output of
   * the first release.
   *
   * @param level 1 for the file's own folder, 2 for the one above, and so on
   */
  public static boolean isMarkedEmpty(String fileName, int level) {
    return fileName.contains(".empty" + level + ".");
  }

  /** Decodes {@code %} escapes as UTF-8. A percent sign that starts none stays. */
  public static String decode(String text) {
    if (text.indexOf('%') < 0) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    ByteArrayOutputStream plain = new ByteArrayOutputStream(bytes.length);
    int at = 0;
    while (at < bytes.length) {
      if (bytes[at] == '%'
          && at + 2 < bytes.length
          && HexFormat.isHexDigit(bytes[at + 1])
          && HexFormat.isHexDigit(bytes[at + 2])) {
        plain.write(
            HexFormat.fromHexDigit(bytes[at + 1]) << 4 | HexFormat.fromHexDigit(bytes[at + 2]));
        at += 3;
      } else {
        plain.write(bytes[at++]);
      }
    }
    return plain.toString(UTF_8);
  }

  /** DuckDB takes the word for null, in any case. */
  private static boolean isReserved(String value) {
    return value.equals(NULL) || value.equals(IN_FILE) || value.equalsIgnoreCase("null");
  }

  private static String escape(String text) {
    ByteArrayOutputStream safe = new ByteArrayOutputStream();
    for (byte next : text.getBytes(UTF_8)) {
      if (next < 0 ? NAMES_ARE_UTF8 : next >= ' ' && UNSAFE.indexOf(next) < 0) {
        safe.write(next);
      } else {
        safe.writeBytes(escaped(next).getBytes(UTF_8));
      }
    }
    return safe.toString(UTF_8);
  }

  private static String escapeFirst(String text) {
    return escaped((byte) text.charAt(0)) + text.substring(1);
  }

  private static String escaped(byte value) {
    return "%" + HexFormat.of().withUpperCase().toHexDigits(value);
  }
}
