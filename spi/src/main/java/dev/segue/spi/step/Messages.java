package dev.segue.spi.step;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;

/** A batch that an operator gets from combiners: a row for each message, in read order. */
public record Messages(Batch rows) {
  public int size() {
    return rows.size();
  }

  /** What a combiner wrote. */
  public ByteReader bytes(int message) {
    BytesVector bytes = (BytesVector) rows.column(0);
    return new ByteReader(bytes.data(), bytes.start(message), bytes.length(message));
  }

  /** The number of the combiner that wrote it. */
  public int sender(int message) {
    return (int) ((LongVector) rows.column(1)).values()[message];
  }
}
