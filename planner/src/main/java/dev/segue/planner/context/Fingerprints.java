package dev.segue.planner.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.KeyHash;
import java.util.zip.CRC32C;

/** Hashes long texts, so that a later run can tell whether they have changed. */
public final class Fingerprints {
  private Fingerprints() {}

  public static String of(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return Long.toHexString((long) KeyHash.of(bytes, 0, bytes.length) << 32 | checksum.getValue());
  }
}
