package dev.segue.expressions.function.text;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;

/** Digests and encodings. A string stands for its UTF-8 bytes. */
public final class BytesBuiltins {

  private static final String LOWER_DIGITS = "0123456789abcdef";
  private static final String UPPER_DIGITS = "0123456789ABCDEF";

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "md5",
              "md5(bytes)",
              "The MD5 digest, in hexadecimal.",
              "md5('a')",
              "0cc175b9c0f1b6a831c399e269772661",
              call ->
                  call.total(
                      Primitive.STRING, BytesBuiltins::md5, call.arguments(Primitive.BINARY))),
          define(
              "sha2",
              "sha2(bytes, bits)",
              "The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits; null for other sizes.",
              "left(sha2('a', 256), 8)",
              "ca978112",
              call ->
                  call.total(
                      Primitive.STRING,
                      BytesBuiltins::sha2,
                      call.arguments(Primitive.BINARY, Primitive.INT))),
          define(
              "hex",
              "hex(x)",
              "A bigint or bytes in hexadecimal.",
              "hex(255)",
              "FF",
              call ->
                  call.total(
                      Primitive.STRING,
                      BytesBuiltins::hex,
                      call.arguments(
                          call.takes(1).type(0).isNumeric()
                              ? Primitive.BIGINT
                              : Primitive.STRING))),
          define(
              "base64",
              "base64(bytes)",
              "Base64, in lines of 76 characters.",
              "base64('hi')",
              "aGk=",
              call ->
                  call.total(
                      Primitive.STRING,
                      rows ->
                          rows.eachText(
                              (row, out) ->
                                  out.write(
                                      Base64.getMimeEncoder()
                                          .encode(rows.bytes(0).copyBytes(row)))),
                      call.arguments(Primitive.BINARY))),
          define(
              "unbase64",
              "unbase64(s)",
              "The bytes that Base64 spells.",
              "unbase64('aGk=')",
              "hi",
              call ->
                  call.partial(
                      Primitive.BINARY,
                      BytesBuiltins::unbase64,
                      call.arguments(Primitive.STRING))));

  private BytesBuiltins() {}

  private static Vector md5(KernelCall rows) {
    MessageDigest digest = digest("MD5");
    return rows.eachText((row, out) -> writeDigest(digest, rows.bytes(0), row, out));
  }

  private static Vector sha2(KernelCall rows) {
    MessageDigest[] byBits = new MessageDigest[513];
    return rows.eachText(
        (row, out) -> {
          int bits = rows.longs(1)[row] == 0 ? 256 : (int) rows.longs(1)[row];
          if (bits != 224 && bits != 256 && bits != 384 && bits != 512) {
            rows.setNull(row);
            return;
          }
          if (byBits[bits] == null) {
            byBits[bits] = digest("SHA-" + bits);
          }
          writeDigest(byBits[bits], rows.bytes(0), row, out);
        });
  }

  private static MessageDigest digest(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new SegueException("this Java runtime does not offer " + algorithm, e);
    }
  }

  private static void writeDigest(
      MessageDigest digest, BytesVector bytes, int row, ByteWriter out) {
    digest.update(bytes.data(), bytes.start(row), bytes.length(row));
    byte[] sum = digest.digest();
    writeHex(sum, 0, sum.length, LOWER_DIGITS, out);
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

  private static void writeHex(byte[] data, int start, int end, String digits, ByteWriter out) {
    for (int i = start; i < end; i++) {
      out.writeByte(digits.charAt(data[i] >> 4 & 15));
      out.writeByte(digits.charAt(data[i] & 15));
    }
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
}
