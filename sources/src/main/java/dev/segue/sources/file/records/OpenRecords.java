package dev.segue.sources.file.records;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordFormat;
import dev.segue.formats.RecordReader;
import dev.segue.formats.UnfinishedFileException;
import dev.segue.sources.file.listing.Bookmark;
import dev.segue.sources.file.listing.FileFingerprint;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.split.FileColumns;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.SpareThreads;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A reader on one version of a file. It is kept between batches, so that none is decompressed
 * twice.
 */
final class OpenRecords implements Closeable {
  /** For records that another reading reports. */
  static final ReadProblems UNREPORTED =
      new ReadProblems() {
        @Override
        public void malformed(String position, String record, String message) {}

        @Override
        public void unknownField(String name, String position) {}
      };

  private final ListedFile version;
  private final FileFingerprint input;
  private final RecordReader reader;
  private final long checksumBefore;

  private OpenRecords(
      ListedFile version, FileFingerprint input, RecordReader reader, long checksumBefore) {
    this.version = version;
    this.input = input;
    this.reader = reader;
    this.checksumBefore = checksumBefore;
  }

  /** {@link RecordFormat#open} or {@link RecordFormat#skim}. */
  @FunctionalInterface
  interface Reading {
    RecordReader open(InputFile file, String name, Cursor from, Projection projection)
        throws IOException;
  }

  /** Opens one file. */
  record Opener(Reading reading, Storage storage, SourceFile file, FileColumns columns) {
    /**
     * Opens it at its bookmark, or is null if what lies before that is no longer what was read.
     *
     * @throws UnfinishedFileException if it may grow, and does not reach that far yet
     */
    @Nullable OpenRecords resume(boolean mayGrow) throws IOException {
      Bookmark from = file.bookmark();
      ListedFile now = file.listed();
      if (from == null) {
        return open(now, mayGrow, null);
      }
      if (from.cursor() == null) {
        from = count(from);
        if (from == null) {
          return null;
        }
      }
      boolean seeks =
          from.isIn(now)
              || (now.length() > from.file().length()
                  && FileFingerprint.startsAsBefore(storage, file.path(), from));
      OpenRecords records = open(now, mayGrow, seeks ? from : null);
      boolean resumed = false;
      try {
        resumed = seeks ? records.standsAt(from) : records.skipTo(from);
        if (!resumed && mayGrow && records.records() < from.records()) {
          throw new UnfinishedFileException("`" + file.shown() + "` is being written anew.", null);
        }
        return resumed ? records : null;
      } finally {
        if (!resumed) {
          Resources.discard(records);
        }
      }
    }

    /** Finds the cursor at the end of an earlier version, if the file has only grown since. */
    private @Nullable Bookmark count(Bookmark end) throws IOException {
      if (file.listed().length() < end.file().length()
          || !(end.ends() == null
              ? mayHaveEndedAt(end.file().length())
              : FileFingerprint.startsAsBefore(storage, file.path(), end))) {
        return null;
      }
      try (OpenRecords records = open(end.file(), false, null)) {
        records.skip(Long.MAX_VALUE);
        return records.bookmark();
      } catch (UnfinishedFileException e) {
        return null;
      }
    }

    /**
     * Compressed data shows by itself where it can end. Text ends beside a line break, which in
     * UTF-16 has a zero.
     */
    private boolean mayHaveEndedAt(long length) throws IOException {
      try (InputFile input = storage.open(file.path())) {
        for (byte beside : input.streamFrom(length - 1).readNBytes(2)) {
          if (beside == '\n' || beside == '\r' || beside == 0) {
            return true;
          }
        }
      }
      return RecordSplitPlanner.startsCompressed(storage, file);
    }

    private OpenRecords open(ListedFile version, boolean mayGrow, @Nullable Bookmark at)
        throws IOException {
      FileFingerprint input =
          new FileFingerprint(storage.open(file.path()), version.length(), mayGrow);
      try {
        RecordReader reader =
            reading.open(
                input,
                file.shown(),
                at == null ? Cursor.START : requireNonNull(at.cursor()),
                columns.stored());
        return new OpenRecords(
            new ListedFile(version.name(), input.length(), version.modifiedMillis()),
            input,
            reader,
            at == null ? 0 : at.checksum());
      } catch (IOException | RuntimeException e) {
        Resources.discard(input);
        throw e;
      }
    }
  }

  @Nullable Batch next(int mostRecords, ReadProblems problems) throws IOException {
    return reader.next(mostRecords, problems);
  }

  void useThreads(SpareThreads spare) {
    reader.useThreads(spare);
  }

  boolean atEnd() throws IOException {
    return reader.atEnd();
  }

  long records() {
    return reader.cursor().records();
  }

  long offset() {
    return reader.cursor().offset();
  }

  boolean isHoldingBack() {
    return reader.isHoldingBack();
  }

  Bookmark bookmark() throws IOException {
    return new Bookmark(
        version, reader.cursor(), reader.fingerprint(checksumBefore), input.checksum());
  }

  /**
   * Whether it was opened where a bookmark was made. Under another `encoding`, the same records end
   * at another offset.
   */
  private boolean standsAt(Bookmark bookmark) throws IOException {
    return records() == bookmark.records()
        && (offset() == bookmark.offset() || version.isSameVersion(bookmark.file()))
        && reader.isBetweenRecords();
  }

  /** Passes over as many records as lie before a bookmark, and says whether they are the same. */
  private boolean skipTo(Bookmark bookmark) throws IOException {
    skip(bookmark.records());
    return records() == bookmark.records()
        && reader.fingerprint(checksumBefore) == bookmark.checksum();
  }

  private void skip(long upTo) throws IOException {
    while (records() < upTo && !atEnd()) {
      next((int) Math.min(Batch.ROWS, upTo - records()), UNREPORTED);
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
