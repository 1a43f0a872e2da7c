package dev.segue.sources.file;

/** The measured size of some files, from which the size of others is estimated. */
record SizeEstimate(long fileBytes, long records, long decodedBytes) {
  static final SizeEstimate UNKNOWN = new SizeEstimate(0, 0, 0);

  SizeEstimate plus(SizeEstimate more) {
    return new SizeEstimate(
        fileBytes + more.fileBytes, records + more.records, decodedBytes + more.decodedBytes);
  }

  long recordsIn(long length) {
    return (long) Math.ceil((double) length * records / fileBytes);
  }

  long decodedBytesIn(long length) {
    return (long) Math.ceil((double) length * decodedBytes / fileBytes);
  }
}
