package dev.segue.spi.expression;

import java.util.Locale;

/**
 * One word, literal or symbol.
 *
 * @param text its content, without quotes or escapes
 * @param start its position in the source
 */
public record Token(Kind kind, String text, int start) {
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    VARIABLE,
    SYMBOL,
    END
  }

  /** Whether this is the given keyword, in any letter case, or the given symbol. */
  public boolean is(String keyword) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(keyword);
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  public String lowerCase() {
    return text.toLowerCase(Locale.ROOT);
  }
}
