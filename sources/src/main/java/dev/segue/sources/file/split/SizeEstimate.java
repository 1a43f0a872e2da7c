package dev.segue.sources.file.split;

/** The measured size of some files, from which the size of others is estimated. */
public record SizeEstimate(long fileBytes, long records, long decodedBytes) {
  public static final SizeEstimate UNKNOWN = new SizeEstimate(0, 0, 0);

  public SizeEstimate plus(SizeEstimate more) {
    return new SizeEstimate(
        fileBytes + more.fileBytes, records + more.records, decodedBytes + more.decodedBytes);
  }

  public long recordsIn(long length) {
    return (long) Math.ceil((double) length * records / fileBytes);
  }

  public long decodedBytesIn(long length) {
    return (long) Math.ceil((double) length * decodedBytes / fileBytes);
  }
}
