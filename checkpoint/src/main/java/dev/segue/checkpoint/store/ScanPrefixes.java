package dev.segue.checkpoint.store;

/** Learns how many bytes of a key a table's scans fix, so that its runs can filter by them. */
final class ScanPrefixes {
  private static final int LONGEST = 63;

  private final long[] scansByLength = new long[LONGEST + 1];
  private long scans;

  void note(int prefixLength) {
    if (prefixLength > 0) {
      scansByLength[Math.min(prefixLength, LONGEST)]++;
      scans++;
    }
  }

  /** The greatest length that seven scans in eight reach; zero if there has been none. */
  int usualLength() {
    int length = 0;
    for (long shorter = 0; scans > 0 && shorter <= scans / 8; shorter += scansByLength[length]) {
      length++;
    }
    return length;
  }
}
