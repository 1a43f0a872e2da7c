package dev.segue.expressions.function.text;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.operator.ConditionalBuiltins;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.Names;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Encodings. A string stands for its UTF-8 bytes. */
public final class BytesBuiltins {
  private static final DataType STRING = Primitive.STRING;
  private static final DataType BINARY = Primitive.BINARY;
  private static final String UPPER_DIGITS = "0123456789ABCDEF";
  private static final List<String> CHARSETS =
      List.of("utf-8", "us-ascii", "iso-8859-1", "utf-16", "utf-16be", "utf-16le", "utf-32");

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "octet_length",
              "octet_length(bytes)",
              "The number of bytes.",
              "octet_length('é')",
              "2",
              call -> size(call, 1)),
          define(
              "bit_length",
              "bit_length(bytes)",
              "The number of bits.",
              "bit_length('é')",
              "16",
              call -> size(call, Byte.SIZE)),
          define(
              "hex",
              "hex(x)",
              "A bigint or bytes in hexadecimal.",
              "hex(255)",
              "FF",
              call ->
                  call.total(
                      STRING,
                      BytesBuiltins::hex,
                      call.arguments(
                          call.takes(1).type(0).isNumeric() ? Primitive.BIGINT : STRING))),
          define(
              "unhex",
              "unhex(s)",
              "The bytes that hexadecimal spells, or null.",
              "unhex('6869')",
              "hi",
              call ->
                  call.boxed(
                      BINARY, (rows, row) -> unhex(rows.string(0, row)), call.arguments(STRING))),
          define(
              "base64",
              "base64(bytes)",
              "Base64, in lines of 76 characters.",
              "base64('hi')",
              "aGk=",
              call -> call.total(STRING, BytesBuiltins::base64, call.arguments(BINARY))),
          define(
              "unbase64",
              "unbase64(s)",
              "The bytes that Base64 spells.",
              "unbase64('aGk=')",
              "hi",
              call -> call.partial(BINARY, BytesBuiltins::unbase64, call.arguments(STRING))),
          define(
              "to_binary",
              "to_binary(s[, format])",
              "The bytes that text spells in `hex`, the default, `base64` or `utf-8`.",
              "to_binary('aGk=', 'base64')",
              "hi",
              BytesBuiltins::toBinary),
          define(
              "try_to_binary",
              "try_to_binary(s[, format])",
              "The same, or null if it spells none.",
              "try_to_binary('zz')",
              "null",
              BytesBuiltins::toBinary),
          define(
              "encode",
              "encode(s, charset)",
              "The bytes in `utf-8`, `us-ascii`, `iso-8859-1`, `utf-16`, `utf-16be`, `utf-16le` or `utf-32`.",
              "hex(encode('é', 'iso-8859-1'))",
              "E9",
              BytesBuiltins::encode),
          define(
                  "decode",
                  "decode(bytes, charset), decode(x, y, a, ... [, b])",
                  "The text that bytes spell. With more arguments it is as `case x when y`, where a null equals a null.",
                  "decode(x'e9', 'iso-8859-1')",
                  "é",
                  call ->
                      call.takes(2, CallSite.ANY_NUMBER).size() == 2
                          ? decode(call)
                          : ConditionalBuiltins.decode(call))
              .inJava("Column bytes, Object charset"));

  private BytesBuiltins() {}

  /** {@code to_char} of bytes. */
  static KernelNode toText(CallSite call) {
    String format = call.constantText(1, "a format in quotes");
    return switch (format.toLowerCase(Locale.ROOT)) {
      case "hex" -> call.total(STRING, BytesBuiltins::hex, call.argument(0));
      case "base64" -> call.total(STRING, BytesBuiltins::base64, call.argument(0));
      case "utf-8" -> decode(call);
      default -> throw call.error(unknownFormat(format));
    };
  }

  static void writeHex(byte[] data, int start, int end, String digits, ByteWriter out) {
    for (int i = start; i < end; i++) {
      out.writeByte(digits.charAt(data[i] >> 4 & 15));
      out.writeByte(digits.charAt(data[i] & 15));
    }
  }

  private static KernelNode size(CallSite call, long unitsPerByte) {
    return call.total(
        Primitive.INT,
        rows -> rows.eachLong(row -> unitsPerByte * rows.bytes(0).length(row)),
        call.arguments(STRING));
  }

  private static Vector hex(KernelCall rows) {
    if (rows.argument(0) instanceof BytesVector bytes) {
      return rows.eachText(
          (row, out) ->
              writeHex(
                  bytes.data(), bytes.start(row), Utf8Ranges.end(bytes, row), UPPER_DIGITS, out));
    }
    long[] values = rows.longs(0);
    return rows.eachText(
        (row, out) -> {
          for (int shift = (63 - Long.numberOfLeadingZeros(values[row] | 1)) / 4 * 4;
              shift >= 0;
              shift -= 4) {
            out.writeByte(UPPER_DIGITS.charAt((int) (values[row] >>> shift) & 15));
          }
        });
  }

  private static byte @Nullable [] unhex(String text) {
    return text.chars().allMatch(HexFormat::isHexDigit)
        ? HexFormat.of().parseHex(text.length() % 2 == 0 ? text : "0" + text)
        : null;
  }

  private static Vector base64(KernelCall rows) {
    return rows.eachText(
        (row, out) -> out.write(Base64.getMimeEncoder().encode(rows.bytes(0).copyBytes(row))));
  }

  private static Vector unbase64(KernelCall rows) {
    return rows.eachText(
        (row, out) -> {
          try {
            out.write(Base64.getMimeDecoder().decode(rows.bytes(0).copyBytes(row)));
          } catch (IllegalArgumentException e) {
            rows.fail(row, "it is not Base64");
          }
        });
  }

  private static KernelNode toBinary(CallSite call) {
    return call.boxed(
        BINARY,
        (rows, row) -> {
          String text = rows.string(0, row);
          String format = rows.string(1, row).toLowerCase(Locale.ROOT);
          byte[] bytes =
              switch (format) {
                case "hex" -> unhex(text);
                case "base64" -> strictBase64(text);
                case "utf-8", "utf8" -> rows.bytes(0).copyBytes(row);
                default -> throw new IllegalArgumentException(unknownFormat(format));
              };
          if (bytes == null) {
            throw new IllegalArgumentException(
                KernelCall.advise("it is not " + format, "try_to_binary"));
          }
          return bytes;
        },
        call.takes(1, 2).argument(0, STRING),
        call.argumentOr(1, STRING, "hex"));
  }

  private static byte @Nullable [] strictBase64(String text) {
    try {
      return Base64.getDecoder().decode(text.replaceAll("\\s", ""));
    } catch (IllegalArgumentException notBase64) {
      return null;
    }
  }

  private static String unknownFormat(String format) {
    return "there is no format `" + format + "`. Use `hex`, `base64` or `utf-8`.";
  }

  private static KernelNode encode(CallSite call) {
    KernelNode[] inputs = call.arguments(STRING, STRING);
    CompiledArgument<CharsetEncoder> encoders =
        new CompiledArgument<>(call, inputs[1], name -> charset(name).newEncoder());
    return call.partial(
        BINARY,
        rows ->
            rows.eachText(
                (row, out) -> {
                  try {
                    ByteBuffer bytes =
                        encoders
                            .at(rows.bytes(1), row)
                            .encode(CharBuffer.wrap(rows.string(0, row)));
                    int length = bytes.remaining();
                    bytes.get(out.reserve(length), out.size(), length);
                    out.resize(out.size() + length);
                  } catch (CharacterCodingException e) {
                    rows.fail(row, "the charset lacks one of its characters");
                  }
                }),
        inputs);
  }

  private static KernelNode decode(CallSite call) {
    KernelNode[] inputs = call.arguments(BINARY, STRING);
    CompiledArgument<CharsetDecoder> decoders =
        new CompiledArgument<>(call, inputs[1], name -> charset(name).newDecoder());
    return call.boxed(
        STRING,
        (rows, row) -> {
          try {
            return decoders
                .at(rows.bytes(1), row)
                .decode(ByteBuffer.wrap(rows.bytes(0).copyBytes(row)))
                .toString();
          } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("the bytes are not in that charset", e);
          }
        },
        inputs);
  }

  private static Charset charset(String name) {
    if (!CHARSETS.contains(name.toLowerCase(Locale.ROOT))) {
      throw Names.unknown("charset", name, CHARSETS);
    }
    return Charset.forName(name);
  }
}
