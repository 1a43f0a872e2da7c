package dev.segue.connectors.kafka.source.value;

import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Decodes records' values into columns, on one thread. */
public interface RecordValueDecoder {
  /** Hears of the next value's headers. */
  default void expect(Headers headers) {}

  /** How many rows the last value gave, if nothing was wrong with it. */
  default int addedRows() {
    return 1;
  }

  /** Adds a row, or else tells what is wrong with the value. */
  @Nullable String decode(byte[] bytes, int start, int length) throws IOException;

  /** Hands over the rows, and starts afresh. */
  Batch flush();

  /** A value as the rejects show it. */
  String show(byte[] value);

  /** The fields that the schema lacks, and that no earlier call has named. */
  default List<String> takeUnknownFields() {
    return List.of();
  }
}
