package dev.segue.expressions.function.text;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.zip.CRC32;

/** Digests, checksums and hashes. A string stands for its UTF-8 bytes. */
public final class HashBuiltins {
  private static final DataType BINARY = Primitive.BINARY;
  private static final String LOWER_DIGITS = "0123456789abcdef";

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "md5",
              "md5(bytes)",
              "The MD5 digest, in hexadecimal.",
              "md5('a')",
              "0cc175b9c0f1b6a831c399e269772661",
              call -> digestOf(call, "MD5")),
          define(
              "sha1 sha",
              "sha1(bytes)",
              "The SHA-1 digest.",
              "left(sha1('a'), 8)",
              "86f7e437",
              call -> digestOf(call, "SHA-1")),
          define(
              "sha2",
              "sha2(bytes, bits)",
              "The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits; null for other sizes.",
              "left(sha2('a', 256), 8)",
              "ca978112",
              call ->
                  call.total(
                      Primitive.STRING, HashBuiltins::sha2, call.arguments(BINARY, Primitive.INT))),
          define(
              "crc32",
              "crc32(bytes)",
              "The CRC-32 checksum, as a bigint.",
              "crc32('a')",
              "3904355907",
              call -> call.total(Primitive.BIGINT, HashBuiltins::crc32, call.arguments(BINARY))),
          define(
              "hash",
              "hash(a, ...)",
              "Spark's Murmur3 hash of any values but maps, as an int. It passes over nulls.",
              "hash(1)",
              "-559580957",
              call -> ValueHash.murmur3().bind(call, Primitive.INT)),
          define(
              "xxhash64",
              "xxhash64(a, ...)",
              "The same with xxHash, as a bigint.",
              "xxhash64(null)",
              "42",
              call -> ValueHash.xxHash64().bind(call, Primitive.BIGINT)));

  private HashBuiltins() {}

  private static KernelNode digestOf(CallSite call, String algorithm) {
    return call.total(
        Primitive.STRING,
        rows -> {
          MessageDigest digest = digest(algorithm);
          return rows.eachText((row, out) -> writeDigest(digest, rows.bytes(0), row, out));
        },
        call.arguments(BINARY));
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
    BytesBuiltins.writeHex(sum, 0, sum.length, LOWER_DIGITS, out);
  }

  private static Vector crc32(KernelCall rows) {
    BytesVector bytes = rows.bytes(0);
    CRC32 checksum = new CRC32();
    return rows.eachLong(
        row -> {
          checksum.reset();
          checksum.update(bytes.data(), bytes.start(row), bytes.length(row));
          return checksum.getValue();
        });
  }
}
