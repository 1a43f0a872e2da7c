package dev.segue.spi.expression;

import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import java.util.List;

/** A position in a text's tokens, and the depth to which the parser has descended. */
public final class Tokens {
  private static final int LONGEST_SHOWN = 40;

  private final SourceText source;
  private final List<Token> tokens;
  private int index;
  private int depth;

  Tokens(String kind, String text) {
    this(new SourceText(kind, text, null, List.of()));
  }

  public Tokens(SourceText source) {
    this.source = source;
    tokens = Lexer.split(source);
  }

  public Token peek() {
    return peek(0);
  }

  public Token peek(int ahead) {
    return tokens.get(Math.min(index + ahead, tokens.size() - 1));
  }

  public Token next() {
    Token token = peek();
    index++;
    return token;
  }

  boolean atEnd() {
    return peek().kind() == Token.Kind.END;
  }

  /** Passes over keywords or symbols, if all of them come next. */
  public boolean accept(String... keywords) {
    for (int i = 0; i < keywords.length; i++) {
      if (!peek(i).is(keywords[i])) {
        return false;
      }
    }
    index += keywords.length;
    return true;
  }

  public void expect(String keyword) {
    if (!accept(keyword)) {
      throw expected("`" + keyword + "`");
    }
  }

  /**
   * Passes over the {@code >} that ends a type, which may be the start of what looked like a shift.
   */
  void expectClosingAngle() {
    Token token = peek();
    if (token.is(">>") || token.is(">>>")) {
      tokens.set(index, new Token(Token.Kind.SYMBOL, token.text().substring(1), token.start() + 1));
    } else {
      expect(">");
    }
  }

  public void expectEnd() {
    if (!atEnd()) {
      throw expected("the end");
    }
  }

  public String name(String what) {
    if (!peek().isName()) {
      throw expected(what);
    }
    return next().text();
  }

  public void descend() {
    if (++depth > Limits.NESTING_LEVELS) {
      throw tooDeep();
    }
  }

  public SegueException tooDeep() {
    return error(peek(), "it passes the nesting limit of " + Limits.NESTING_LEVELS + " levels");
  }

  public void ascend() {
    depth--;
  }

  public SegueException expected(String what) {
    String text = peek().text();
    String shown = text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    String problem =
        "expected " + what + ", but " + (atEnd() ? "the text ends" : "found `" + shown + "`");
    return isBalanced() ? error(peek(), problem) : source.unbalanced(peek().start(), problem);
  }

  public SegueException error(Token where, String problem) {
    return source.error(where.start(), problem);
  }

  public SegueException error(int position, String problem) {
    return source.error(position, problem);
  }

  private boolean isBalanced() {
    int open = 0;
    for (Token token : tokens) {
      if (token.is("(")) {
        open++;
      } else if (token.is(")") && --open < 0) {
        return false;
      }
    }
    return open == 0;
  }
}
