package dev.segue.connectors.kafka.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Decodes records' values into columns, on one thread. */
public final class RecordValueDecoder {
  private final PayloadReader values;
  private final IntSupplier size;
  private final Supplier<Batch> rows;
  private final Supplier<List<String>> unknownFields;
  private final @Nullable Charset text;
  private int sizeBefore;

  /**
   * A decoder whose reader adds rows to some format's builders.
   *
   * @param text the values' encoding; null if they are binary
   */
  RecordValueDecoder(
      PayloadReader values,
      IntSupplier size,
      Supplier<Batch> rows,
      Supplier<List<String>> unknownFields,
      @Nullable Charset text) {
    this.values = values;
    this.size = size;
    this.rows = rows;
    this.unknownFields = unknownFields;
    this.text = text;
  }

  /** Adds a value's rows, or else tells what is wrong with it. */
  public @Nullable String decode(Headers headers, byte[] bytes, int start, int length)
      throws IOException {
    sizeBefore = size.getAsInt();
    return values.read(headers, bytes, start, length);
  }

  /** How many rows the last value gave. */
  public int addedRows() {
    return size.getAsInt() - sizeBefore;
  }

  /** Hands over the rows, and starts afresh. */
  public Batch flush() {
    return rows.get();
  }

  /** A value as the rejects show it. Text that starts with a frame is shown as binary. */
  public String show(byte[] value) {
    return text == null || (text.equals(UTF_8) && value.length > 0 && value[0] == 0)
        ? Base64.getEncoder().encodeToString(value)
        : new String(value, text);
  }

  /** The fields that the schema lacks, and that no earlier call has named. */
  public List<String> takeUnknownFields() {
    return unknownFields.get();
  }
}
