package dev.segue.formats.text;

import dev.segue.spi.vector.Batch;
import java.util.List;

/** Gathers decoded records as columns. */
public interface RowDecoder {
  /** The rows gathered since the last flush. */
  int size();

  /** Hands over the rows, and starts afresh. */
  Batch flush();

  /**
   * The fields that the schema lacks and that no earlier call has named. It is cheap enough to call
   * after every record.
   */
  List<String> takeUnknownFields();
}
