package dev.segue.formats.json;

import dev.segue.formats.text.TextWriter;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;

/**
 * Writes rows as JSON objects, with null fields left out. For single values, see {@link
 * JsonValueWriter}.
 */
public final class JsonEncoder implements TextWriter.RowEncoder {
  private final JsonValueWriter objects;

  public JsonEncoder(StructType schema) {
    objects = new JsonValueWriter(schema, JsonValueWriter.TimestampStyle.EXACT);
  }

  @Override
  public void write(Batch batch, int row, ByteWriter out) {
    objects.writeObject(batch.columns(), row, out);
  }
}
