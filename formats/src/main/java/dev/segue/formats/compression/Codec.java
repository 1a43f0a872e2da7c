package dev.segue.formats.compression;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** How a text file is compressed. */
public enum Codec {
  GZIP(".gz"),
  ZSTD(".zst"),
  BZIP2(".bz2"),
  XZ(".xz"),
  DEFLATE(".deflate"),
  LZ4(".lz4"),
  SNAPPY(".sz"),
  SNAPPY_JAVA(".snappy"),
  HADOOP_LZ4(".lz4"),
  HADOOP_SNAPPY(".snappy");

  /** How many of a file's first bytes {@link #of} looks at. */
  public static final int HEAD_BYTES = 9;

  private final String suffix;

  Codec(String suffix) {
    this.suffix = suffix;
  }

  /** The codec of a file that starts with some bytes, or null if it is not compressed. */
  public static @Nullable Codec of(String name, byte[] head, int length) {
    String start = HexFormat.of().formatHex(head, 0, Math.min(length, HEAD_BYTES));
    for (Codec codec : values()) {
      if (codec.starts(start, name.endsWith(codec.suffix))) {
        return codec;
      }
    }
    return null;
  }

  /** A file's name without the ending that a codec gives it. */
  public static String withoutSuffix(String name) {
    for (Codec codec : values()) {
      if (name.endsWith(codec.suffix)) {
        return name.substring(0, name.length() - codec.suffix.length());
      }
    }
    return name;
  }

  /**
   * Whether its files start with some hexadecimal digits. Where text could too, the name must
   * agree.
   */
  private boolean starts(String hex, boolean isNamedSo) {
    return switch (this) {
      case GZIP -> hex.startsWith("1f8b");
      case ZSTD -> hex.startsWith("28b52ffd") || hex.startsWith("2a4d18", 2);
      case BZIP2 ->
          hex.startsWith("425a68") && (hex.endsWith("3141592653") || hex.endsWith("1772453850"));
      case XZ -> hex.startsWith("fd377a585a00");
      case DEFLATE -> hex.startsWith(isNamedSo ? "78" : "789c");
      case LZ4 -> hex.startsWith("04224d18");
      case SNAPPY -> hex.startsWith("ff060000734e615070");
      case SNAPPY_JAVA -> hex.startsWith("82534e41505059");
      // The first byte of a block's length.
      case HADOOP_LZ4, HADOOP_SNAPPY -> isNamedSo && hex.compareTo("09") < 0;
    };
  }
}
