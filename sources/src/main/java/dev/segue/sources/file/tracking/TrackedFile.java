package dev.segue.sources.file.tracking;

import dev.segue.sources.file.listing.Bookmark;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.Lister;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import org.jspecify.annotations.Nullable;

/**
 * What a source knows of one file.
 *
 * @param id stays the same when the file is renamed
 * @param turn its place in the order of reading; a file that grows gets a new one
 * @param file its latest name and version
 * @param bookmark null until some of it has been read
 * @param unfinished whether its last turn left some of that version unread
 * @param sinceMillis when that version was first seen, or when it was found to be deleted
 */
public record TrackedFile(
    long id,
    long turn,
    ListedFile file,
    @Nullable Bookmark bookmark,
    boolean unfinished,
    Presence presence,
    long sinceMillis) {
  /** Whether listings show the file. It is stored by its ordinal. */
  enum Presence {
    LISTED,
    DELETED,
    /** It went out of sight when {@code path} changed, and may come back with another change. */
    OUTSIDE_PATH
  }

  static TrackedFile readFrom(ByteReader in) {
    long id = in.readVarLong();
    long turn = in.readZigZag();
    ListedFile file = ListedFile.readFrom(in);
    return new TrackedFile(
        id,
        turn,
        file,
        in.readByte() == 0 ? null : Bookmark.readFrom(in, file.name()),
        in.readByte() != 0,
        Presence.values()[in.readByte()],
        in.readZigZag());
  }

  void writeTo(ByteWriter out) {
    out.writeVarLong(id);
    out.writeZigZag(turn);
    file.writeTo(out);
    out.writeByte(bookmark == null ? 0 : 1);
    if (bookmark != null) {
      bookmark.writeTo(out);
    }
    out.writeByte(unfinished ? 1 : 0);
    out.writeByte(presence.ordinal());
    out.writeZigZag(sinceMillis);
  }

  public String name() {
    return file.name();
  }

  public SourceFile locatedBy(Lister lister) {
    return lister.locate(file, bookmark, sinceMillis);
  }

  boolean isListed() {
    return presence == Presence.LISTED;
  }

  long unreadBytes() {
    return Math.max(0, file.length() - (bookmark == null ? 0 : bookmark.offset()));
  }

  TrackedFile waitingAt(long newTurn) {
    return new TrackedFile(id, newTurn, file, bookmark, false, presence, sinceMillis);
  }

  public TrackedFile readTo(@Nullable Bookmark place, boolean leavesSome) {
    return new TrackedFile(id, turn, file, place, leavesSome, presence, sinceMillis);
  }

  public TrackedFile listedAs(ListedFile found) {
    long since = isListed() && found.isSameVersion(file) ? sinceMillis : System.currentTimeMillis();
    return new TrackedFile(id, turn, found, bookmark, unfinished, Presence.LISTED, since);
  }

  /** Listed as a file that does not begin with what was read. */
  TrackedFile overwrittenBy(ListedFile found) {
    return listedAs(found).readTo(bookmark == null ? null : bookmark.asOverwritten(), unfinished);
  }

  /** Out of sight, and without a turn. */
  TrackedFile gone(Presence how, boolean leavesSome, long nowMillis) {
    return new TrackedFile(id, -1, file, bookmark, leavesSome, how, nowMillis);
  }
}
