package dev.segue.spi.type;

import java.io.Serializable;

/** A column, or a member of a struct. */
public record Field(String name, DataType type) implements Serializable {
  /** A name as DDL and expressions spell it: in backticks unless it is a plain word. */
  public static String quote(String name) {
    boolean plain = !name.isEmpty() && !Character.isDigit(name.charAt(0));
    for (int i = 0; plain && i < name.length(); i++) {
      char c = name.charAt(i);
      plain = c == '_' || (c < 128 && Character.isLetterOrDigit(c));
    }
    return plain ? name : "`" + name.replace("`", "``") + "`";
  }

  @Override
  public String toString() {
    return quote(name) + " " + type;
  }
}
