package dev.segue.sources.file.parquet;

import dev.segue.formats.parquet.ParquetFile;
import dev.segue.sources.file.listing.FileFingerprint;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Caches recent Parquet footers, so that a large one is not parsed for each batch and split. Safe
 * for several threads.
 */
final class FooterCache implements AutoCloseable {
  private static final int KEPT = 8;

  private final Map<String, ParquetFile> footers = new LinkedHashMap<>(2 * KEPT, 1, true);
  private final Map<String, Long> checksums = new LinkedHashMap<>(2 * KEPT, 1, true);

  /** A file's footer, and the checksum of its ends. */
  record Identified(ParquetFile footer, long ends) {}

  ParquetFile of(Storage storage, SourceFile file) throws IOException {
    ParquetFile kept = find(footers, file);
    if (kept != null) {
      return kept;
    }
    try (InputFile input = storage.open(file.path())) {
      return of(input, file);
    }
  }

  ParquetFile of(InputFile input, SourceFile file) throws IOException {
    ParquetFile footer = find(footers, file);
    if (footer == null) {
      footer = ParquetFile.read(input, file.shown());
      keep(footers, file, footer);
    }
    return footer;
  }

  /** The checksum is taken first, since the bytes that it reads hold most footers. */
  Identified identify(Storage storage, SourceFile file) throws IOException {
    Long kept = find(checksums, file);
    if (kept != null) {
      return new Identified(of(storage, file), kept);
    }
    try (FileFingerprint input =
        new FileFingerprint(storage.open(file.path()), file.listed().length(), false)) {
      long ends = input.checksum();
      keep(checksums, file, ends);
      return new Identified(of(input, file), ends);
    }
  }

  @Override
  public synchronized void close() {
    footers.clear();
    checksums.clear();
  }

  private synchronized <T> @Nullable T find(Map<String, T> byVersion, SourceFile file) {
    return byVersion.get(keyOf(file));
  }

  private synchronized <T> void keep(Map<String, T> byVersion, SourceFile file, T value) {
    byVersion.put(keyOf(file), value);
    if (byVersion.size() > KEPT) {
      byVersion.remove(byVersion.keySet().iterator().next());
    }
  }

  private static String keyOf(SourceFile file) {
    return file.listed().length() + " " + file.listed().modifiedMillis() + " " + file.path();
  }
}
