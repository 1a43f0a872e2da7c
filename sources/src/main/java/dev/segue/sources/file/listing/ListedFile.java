package dev.segue.sources.file.listing;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.storage.FileInfo;
import java.io.Serializable;

/**
 * One version of a file.
 *
 * @param name its path below the source's folder
 */
public record ListedFile(String name, long length, long modifiedMillis) implements Serializable {
  static ListedFile of(String name, FileInfo info) {
    return new ListedFile(name, info.length(), info.modifiedMillis());
  }

  /** A file that a log names, but that is not there. It is a gap when its turn comes. */
  static ListedFile absent(String name) {
    return new ListedFile(name, 0, 0);
  }

  public static ListedFile readFrom(ByteReader in) {
    return new ListedFile(in.readString(), in.readVarLong(), in.readZigZag());
  }

  /** Whether it is there, but has no content yet. */
  public boolean isEmpty() {
    return length == 0 && modifiedMillis != 0;
  }

  public void writeTo(ByteWriter out) {
    out.writeString(name);
    out.writeVarLong(length);
    out.writeZigZag(modifiedMillis);
  }

  /** Like {@code equals}, whose first call on a record costs a cold start some milliseconds. */
  public boolean isSameVersion(ListedFile other) {
    return length == other.length && modifiedMillis == other.modifiedMillis;
  }
}
