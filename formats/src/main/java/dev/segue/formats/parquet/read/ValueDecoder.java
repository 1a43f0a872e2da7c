package dev.segue.formats.parquet.read;

import dev.segue.spi.vector.Vector;

/** Reads the values of one page, which are those that are not null. */
@FunctionalInterface
interface ValueDecoder {
  /** The next values, of which there is at least one. */
  Vector read(int count);
}
