package dev.segue.formats;

import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;

/** Writes batches as the files of one format, with one compression. */
public interface FileEncoder extends Serializable {
  /** How its files' names end, such as {@code .json.gz}. */
  String extension();

  /** Throws if the format cannot hold one of these columns. */
  void check(StructType schema);

  /** Starts a file. The writer owns the stream. */
  BatchWriter open(OutputStream out, StructType schema) throws IOException;
}
