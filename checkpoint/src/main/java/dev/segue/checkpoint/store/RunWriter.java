package dev.segue.checkpoint.store;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Writes entries, in the order of their keys, as a {@link DiskRun}. */
final class RunWriter {
  /** A block is this many times its bound at least, so that long keys do not fill the index. */
  private static final int BYTES_A_BOUND_BYTE = 32;

  private final ScratchFile file;
  private final int blockBytes;
  private final RunFilters filters;
  private final BlockIndex index = new BlockIndex();
  private final IntStream.Builder pages = IntStream.builder();
  private final LongStream.Builder leastExpiries = LongStream.builder();
  private final ByteWriter unwritten = new ByteWriter(1024);
  private long writtenBytes;
  private int entries;
  private int prefixes;
  private long lastPrefixHash;

  /** Where the last key is among the unwritten bytes. */
  private int lastKeyStart;

  private int lastKeyLength;
  private long lastExpiry;
  private long leastExpiry = KeyValueStore.NEVER;
  private long latestExpiry = Long.MIN_VALUE;

  /**
   * A writer of so many entries.
   *
   * @param prefixLength how many bytes of a key most scans fix, or zero
   */
  RunWriter(ScratchFile file, int count, int blockBytes, int prefixLength) {
    this.file = file;
    this.blockBytes = blockBytes;
    filters =
        new RunFilters(
            new BloomFilter(count), new BloomFilter(prefixLength == 0 ? 0 : count), prefixLength);
  }

  void add(EntryCursor entry) {
    long filled = writtenBytes + unwritten.size() - index.position(index.size());
    if (filled >= blockBytes) {
      int boundLength =
          1
              + Arrays.mismatch(
                  unwritten.array(),
                  lastKeyStart,
                  lastKeyStart + lastKeyLength,
                  entry.bytes,
                  entry.keyStart,
                  entry.keyStart + entry.keyLength);
      if (filled >= (long) BYTES_A_BOUND_BYTE * boundLength) {
        endBlock();
        index.startBlock(entry.bytes, entry.keyStart, boundLength);
      }
    }
    EntryReader.write(
        unwritten,
        entry.bytes,
        entry.keyStart,
        entry.keyLength,
        entry.valueLength,
        entry.expiry - lastExpiry);
    lastKeyStart = unwritten.size() - entry.valueLength - entry.keyLength;
    lastKeyLength = entry.keyLength;
    lastExpiry = entry.expiry;
    leastExpiry = Math.min(leastExpiry, entry.expiry);
    latestExpiry = Math.max(latestExpiry, entry.expiry);
    entries++;
    addToFilters(entry);
  }

  /** Ends a run that has at least one entry. */
  DiskRun finish() {
    endBlock();
    if (unwritten.size() > 0) {
      writePage(0, unwritten.size());
    }
    index.trim();
    filters.prefixes().shrinkTo(prefixes);
    return new DiskRun(
        file,
        pages.build().toArray(),
        index,
        filters,
        leastExpiries.build().toArray(),
        latestExpiry);
  }

  private void addToFilters(EntryCursor entry) {
    filters.keys().add(BloomFilter.hash(entry.bytes, entry.keyStart, entry.keyLength));
    if (filters.prefixLength() > 0 && entry.keyLength >= filters.prefixLength()) {
      long hash = BloomFilter.hash(entry.bytes, entry.keyStart, filters.prefixLength());
      filters.prefixes().add(hash);
      prefixes += hash == lastPrefixHash ? 0 : 1;
      lastPrefixHash = hash;
    }
  }

  private void endBlock() {
    index.endBlock(writtenBytes + unwritten.size(), entries);
    leastExpiries.add(leastExpiry);
    leastExpiry = KeyValueStore.NEVER;
    lastExpiry = 0;
    int start = 0;
    for (; unwritten.size() - start >= ScratchFile.PAGE_BYTES; start += ScratchFile.PAGE_BYTES) {
      writePage(start, ScratchFile.PAGE_BYTES);
    }
    if (start > 0) {
      System.arraycopy(unwritten.array(), start, unwritten.array(), 0, unwritten.size() - start);
      unwritten.resize(unwritten.size() - start);
    }
  }

  private void writePage(int start, int length) {
    int page = file.allocate();
    pages.add(page);
    file.write(page, unwritten.array(), start, length);
    writtenBytes += length;
  }
}
