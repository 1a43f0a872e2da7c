package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.error.SegueException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A text's encoding is UTF-8, unless a byte-order mark or the option {@code encoding} names
 * another.
 */
public final class TextEncoding {
  /** Describes the option. */
  public static final String OPTION =
      "The text's encoding, such as `windows-1252`. Without it, UTF-8 or what a byte-order mark says.";

  /** What to do about bytes that cannot be decoded. */
  public static final String ADVICE =
      "Set `encoding` to the one that it was saved in, such as `windows-1252`, or correct the bytes.";

  /** Reads a record in UTF-8. */
  @FunctionalInterface
  public interface Parser {
    /** Returns null, or else what is wrong with the record. */
    @Nullable String parse(byte[] bytes, int start, int length);
  }

  private TextEncoding() {}

  /** The encoding that the option names, if it is given. */
  public static @Nullable Charset named(@Nullable String name) {
    try {
      return name == null ? null : Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new SegueException(
          "`encoding`: there is no encoding `"
              + name
              + "`. Write one such as `UTF-8`, `UTF-16LE`, `windows-1252` or `Shift_JIS`.",
          e);
    }
  }

  /** The encoding that a byte-order mark names, or else the given one. */
  static @Nullable Charset of(byte[] bytes, int start, int end, @Nullable Charset given) {
    if (start == end || bytes[start] > 0) {
      return given;
    }
    String head = HexFormat.of().formatHex(bytes, start, Math.min(end, start + Integer.BYTES));
    if (head.equals("fffe0000") || head.equals("0000feff")) {
      return Charset.forName("UTF-32");
    } else if (head.startsWith("fffe") || head.startsWith("feff")) {
      return StandardCharsets.UTF_16;
    }
    return head.startsWith("efbbbf") ? UTF_8 : given;
  }

  /** Hands one record to a parser as UTF-8, and returns the parser's answer. */
  public static @Nullable String asUtf8(
      byte[] bytes, int start, int length, @Nullable Charset given, Parser parser)
      throws IOException {
    Charset charset = of(bytes, start, start + length, given);
    if (charset == null || charset.equals(UTF_8)) {
      return parser.parse(bytes, start, length);
    }
    try (InputStream text =
        new Transcoder(new ByteArrayInputStream(bytes, start, length), charset)) {
      byte[] converted = text.readAllBytes();
      return parser.parse(converted, 0, converted.length);
    }
  }
}
