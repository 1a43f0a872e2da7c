package dev.segue.spi.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.option.Slot;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Lets a layout notice that a secret param has changed, without storing its value. */
final class SecretDigests {
  private static final String PREFIX = "sha256:";
  private static final Pattern QUOTED = Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'");

  private SecretDigests() {}

  /** What stands for a param in a layout: its value, or the digest of a secret. */
  static Literal inPlaceOf(String param, Literal value) {
    return value.value() instanceof String && Slot.looksSecret(param)
        ? new Literal(value.type(), digest(ExpressionPrinter.literal(value.type(), value.value())))
        : value;
  }

  /** A layout with each quoted text as its digest, so that a value equals the same secret. */
  static String ofAllTexts(String layout) {
    return QUOTED
        .matcher(layout)
        .replaceAll(
            text ->
                text.group().startsWith("'" + PREFIX) ? "$0" : "'" + digest(text.group()) + "'");
  }

  private static String digest(String quoted) {
    try {
      return PREFIX
          + HexFormat.of()
              .formatHex(MessageDigest.getInstance("SHA-256").digest(quoted.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
