package dev.segue.connectors.jdbc.type;

import dev.segue.spi.type.DataType;

/** A database's value that its column's type cannot hold. It makes its row a bad record. */
public final class UnfitValueException extends Exception {
  private static final int LONGEST_SHOWN = 80;

  UnfitValueException(Object value, DataType type) {
    super("`" + shorten(value.toString()) + "` does not fit " + type, null, false, false);
  }

  private static String shorten(String text) {
    return text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
  }
}
