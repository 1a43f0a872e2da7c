package dev.segue.spi.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Cuts text into tokens, by Spark SQL's rules. */
final class Lexer {
  private static final List<String> LONG_SYMBOLS =
      List.of("<=>", ">>>", ">>", "<<", "->", "<=", ">=", "<>", "!=", "==", "||", "::");
  private static final String SHORT_SYMBOLS = "+-*/%=<>!&|^~()[],.:;";
  private static final List<String> NUMBER_SUFFIXES = List.of("", "l", "s", "y", "d", "f", "bd");

  private final SourceText source;
  private final String text;
  private int position;

  private Lexer(SourceText source) {
    this.source = source;
    text = source.text();
  }

  /** All tokens, of which the last is the end. */
  static List<Token> split(SourceText source) {
    Lexer lexer = new Lexer(source);
    List<Token> tokens = new ArrayList<>();
    for (lexer.skipBlanks(); lexer.position < lexer.text.length(); lexer.skipBlanks()) {
      tokens.add(lexer.next());
    }
    tokens.add(new Token(Token.Kind.END, "", source.text().length()));
    return tokens;
  }

  private void skipBlanks() {
    while (position < text.length()) {
      if (Character.isWhitespace(at(position)) || Character.isSpaceChar(at(position))) {
        position++;
      } else if (text.startsWith("--", position)) {
        int end = text.indexOf('\n', position);
        position = end < 0 ? text.length() : end;
      } else if (text.startsWith("/*", position)) {
        skipComment();
      } else {
        return;
      }
    }
  }

  /** As in Spark, a comment may hold others. */
  private void skipComment() {
    int start = position;
    int depth = 0;
    do {
      if (position >= text.length()) {
        throw source.error(start, "this comment is never closed");
      }
      int change = text.startsWith("/*", position) ? 1 : text.startsWith("*/", position) ? -1 : 0;
      depth += change;
      position += change == 0 ? 1 : 2;
    } while (depth > 0);
  }

  private Token next() {
    int start = position;
    char first = at(start);
    if (isQuote(first)) {
      return new Token(Token.Kind.STRING, escapedString(), start);
    } else if ((first == 'r' || first == 'R') && isQuote(at(start + 1))) {
      position++;
      return new Token(Token.Kind.STRING, verbatim(), start);
    } else if (first == '`') {
      return new Token(Token.Kind.QUOTED_NAME, quotedName(), start);
    } else if (isDigit(first) || (first == '.' && isDigit(at(start + 1)))) {
      return numberOrWord();
    } else if (isWordPart(first)) {
      return new Token(Token.Kind.WORD, word(), start);
    } else if (first == '$' && isWordPart(at(start + 1)) && !isDigit(at(start + 1))) {
      position++;
      return new Token(Token.Kind.VARIABLE, word(), start);
    }
    return new Token(Token.Kind.SYMBOL, symbol(), start);
  }

  private String symbol() {
    for (String symbol : LONG_SYMBOLS) {
      if (text.startsWith(symbol, position)) {
        position += symbol.length();
        return symbol;
      }
    }
    if (SHORT_SYMBOLS.indexOf(at(position)) < 0) {
      throw source.error(
          position,
          "`"
              + Character.toString(text.codePointAt(position))
              + "` has no meaning here. Put text in single quotes, and an odd name in backticks.");
    }
    return String.valueOf(at(position++));
  }

  private String word() {
    int start = position;
    while (isWordPart(at(position))) {
      position++;
    }
    return text.substring(start, position);
  }

  private Token numberOrWord() {
    int start = position;
    skipDigits();
    int wholeEnd = position;
    if (at(position) == '.') {
      position++;
      skipDigits();
    }
    int exponent = position + (at(position + 1) == '+' || at(position + 1) == '-' ? 2 : 1);
    if ((at(position) == 'e' || at(position) == 'E') && isDigit(at(exponent))) {
      position = exponent;
      skipDigits();
    }
    if (NUMBER_SUFFIXES.contains(word().toLowerCase(Locale.ROOT))) {
      return new Token(Token.Kind.NUMBER, text.substring(start, position), start);
    }
    if (at(wholeEnd) == '.') {
      throw source.error(start, "this is not a number");
    }
    position = start;
    return new Token(Token.Kind.WORD, word(), start);
  }

  private void skipDigits() {
    while (isDigit(at(position))) {
      position++;
    }
  }

  private String quotedName() {
    StringBuilder name = new StringBuilder(verbatim());
    while (at(position) == '`') {
      name.append('`').append(verbatim());
    }
    return name.toString();
  }

  private String verbatim() {
    int start = position;
    int end = text.indexOf(at(start), start + 1);
    if (end < 0) {
      throw source.unbalanced(start, "this quote is never closed");
    }
    position = end + 1;
    return text.substring(start + 1, end);
  }

  private String escapedString() {
    int start = position++;
    char quote = at(start);
    StringBuilder content = new StringBuilder();
    while (position < text.length()) {
      char next = at(position++);
      if (next == '\\') {
        appendEscape(content);
      } else if (next != quote) {
        content.append(next);
      } else if (at(position) == quote) {
        content.append(at(position++));
      } else {
        return content.toString();
      }
    }
    throw source.unbalanced(start, "this quote is never closed");
  }

  private void appendEscape(StringBuilder content) {
    char kind = at(position);
    int width = kind == 'u' ? 4 : 8;
    long unicode = kind == 'u' || kind == 'U' ? digits(position + 1, width, 16) : -1;
    long octal = kind == '0' || kind == '1' ? digits(position, 3, 8) : -1;
    if (unicode >= 0 && unicode <= Character.MAX_CODE_POINT) {
      content.appendCodePoint((int) unicode);
      position += width + 1;
    } else if (octal >= 0) {
      content.append((char) octal);
      position += 3;
    } else {
      position++;
      content.append(
          switch (kind) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\032";
            case '%', '_' -> "\\" + kind;
            default -> String.valueOf(kind);
          });
    }
  }

  /** The number that a run of digits spells, or -1. */
  private long digits(int from, int count, int radix) {
    long value = 0;
    for (int i = from; i < from + count; i++) {
      int digit = Character.digit(at(i), radix);
      if (digit < 0) {
        return -1;
      }
      value = value * radix + digit;
    }
    return value;
  }

  private char at(int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }

  private static boolean isQuote(char c) {
    return c == '\'' || c == '"';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordPart(char c) {
    return c == '_' || isDigit(c) || Character.isLetter(c);
  }
}
