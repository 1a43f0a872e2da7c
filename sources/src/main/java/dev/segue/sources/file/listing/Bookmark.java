package dev.segue.sources.file.listing;

import dev.segue.formats.Cursor;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.option.Property;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How far a file has been read.
 *
 * @param file its version when that was read
 * @param cursor null if all of that version is done with, but its records were not counted
 * @param checksum of the records before the cursor
 * @param ends the checksum of that version's ends, which the first release did not keep
 * @param overwritten whether other bytes were found under its name, so that the same length and
 *     time no longer prove the same version
 */
public record Bookmark(
    ListedFile file,
    @Nullable Cursor cursor,
    long checksum,
    @Nullable Long ends,
    @Property(value = "", orElse = "false") boolean overwritten)
    implements Serializable {
  private static final int HAS_ENDS = 1;
  private static final int OVERWRITTEN = 2;

  public Bookmark(ListedFile file, @Nullable Cursor cursor, long checksum, @Nullable Long ends) {
    this(file, cursor, checksum, ends, false);
  }

  /** At the end of a version whose records were not counted. */
  public static Bookmark after(ListedFile file, @Nullable Long ends) {
    return new Bookmark(file, null, 0, ends);
  }

  public static Bookmark readFrom(ByteReader in, String name) {
    ListedFile file = new ListedFile(name, in.readVarLong(), in.readZigZag());
    Cursor cursor =
        in.readByte() == 0
            ? null
            : new Cursor(in.readVarLong(), in.readVarLong(), in.readVarLong());
    long checksum = in.readLong();
    int flags = in.readByte();
    return new Bookmark(
        file,
        cursor,
        checksum,
        (flags & HAS_ENDS) == 0 ? null : in.readLong(),
        (flags & OVERWRITTEN) != 0);
  }

  public void writeTo(ByteWriter out) {
    out.writeVarLong(file.length());
    out.writeZigZag(file.modifiedMillis());
    out.writeByte(cursor == null ? 0 : 1);
    if (cursor != null) {
      out.writeVarLong(cursor.records());
      out.writeVarLong(cursor.offset());
      out.writeVarLong(cursor.line());
    }
    out.writeLong(checksum);
    out.writeByte((ends == null ? 0 : HAS_ENDS) | (overwritten ? OVERWRITTEN : 0));
    if (ends != null) {
      out.writeLong(ends);
    }
  }

  public long records() {
    return cursor == null ? 0 : cursor.records();
  }

  public long offset() {
    return cursor == null ? file.length() : cursor.offset();
  }

  /** Whether it was made in this version of the file. */
  public boolean isIn(ListedFile version) {
    return !overwritten && file.isSameVersion(version);
  }

  public Bookmark asOverwritten() {
    return new Bookmark(file, cursor, checksum, ends, true);
  }

  /** The same place in a copy of the file. */
  public Bookmark in(ListedFile copy, @Nullable Long itsEnds) {
    return new Bookmark(copy, cursor, checksum, itsEnds);
  }
}
