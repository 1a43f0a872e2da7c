package dev.segue.formats.parquet.write;

import dev.segue.formats.parquet.ParquetEncoding;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.Vector;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Encodes a page's values without a dictionary. None of them is null. */
interface ValueEncoder {
  static ValueEncoder of(StoredSchema.Column column, ParquetEncoding encoding) {
    if (encoding == ParquetEncoding.PLAIN && column.physical() != Type.BOOLEAN) {
      return new PlainEncoder(column.physical());
    }
    return switch (column.physical()) {
      case BOOLEAN -> new BooleanEncoder();
      case INT32 -> new DeltaEncoder(Integer.SIZE);
      case INT64 -> new DeltaEncoder(Long.SIZE);
      case BYTE_ARRAY -> new DeltaLengthEncoder();
      default -> new PlainEncoder(column.physical());
    };
  }

  Encoding encoding();

  void add(Vector values);

  int bufferedBytes();

  /** Writes the values added so far, and starts afresh. */
  void writeTo(ByteWriter page);
}
