package dev.segue.formats.parquet;

/** How a Parquet file holds the whole numbers and text that its dictionaries do not. */
public enum ParquetEncoding {
  /** As they are, which every reader knows. */
  PLAIN,
  /** As differences, which makes rising numbers and times much smaller. */
  DELTA
}
