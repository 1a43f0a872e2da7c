package dev.segue.formats.parquet.read;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Vector;
import java.io.IOException;

/** Reads one field of a row group, some rows at a time. */
interface FieldReader {
  /** The type of its vectors: the file's, with structs in the shape that was asked for. */
  DataType type();

  /** The field's values in the next rows. Inside a list they may be more or fewer than the rows. */
  Vector read(int rows) throws IOException;

  /** The levels that the last read found in some column below this field. */
  Levels levels();
}
