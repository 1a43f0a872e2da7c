package dev.segue.formats.parquet.write;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.FieldMapping;
import dev.segue.formats.parquet.Footer;
import dev.segue.formats.parquet.ParquetEncoding;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Writes one file. It holds a row group's encoded pages until the group is full. */
public final class ParquetWriter implements BatchWriter {
  private static final long GROUP_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 64);
  private static final int GROUP_ROWS = 1 << 20;
  private static final int OUTPUT_BUFFER_BYTES = 1 << 16;

  private final OutputStream out;
  private final StoredSchema layout;
  private final Compression compression;
  private final ParquetEncoding encoding;
  private final PageFramer.Scratch scratch = new PageFramer.Scratch();
  private final List<RowGroup> groups = new ArrayList<>();
  private final List<ChunkWriter> chunks = new ArrayList<>();
  private long position = Integer.BYTES;
  private long groupRows;
  private long fileRows;
  private boolean closed;

  public ParquetWriter(
      OutputStream out,
      StructType schema,
      List<FieldMapping> ids,
      Compression compression,
      ParquetEncoding encoding)
      throws IOException {
    this.out = out;
    this.layout = new StoredSchema(schema, ids);
    this.compression = compression;
    this.encoding = encoding;
    ByteWriter magic = new ByteWriter(Integer.BYTES);
    magic.writeInt(Footer.MAGIC);
    magic.writeTo(out);
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int from = 0; from < batch.size(); from += 2 * Batch.ROWS) {
      int to = Math.min(batch.size(), from + 2 * Batch.ROWS);
      writeSlice(
          to - from == batch.size() ? batch : batch.select(Vectors.range(from, to), to - from));
    }
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (out) {
      if (groupRows > 0) {
        writeGroup();
      }
      writeFooter();
    }
  }

  private void writeSlice(Batch batch) throws IOException {
    if (chunks.isEmpty()) {
      for (StoredSchema.Column column : layout.columns()) {
        chunks.add(new ChunkWriter(column, encoding, new PageFramer(compression, scratch)));
      }
    }
    Shredder shredder = new Shredder(chunks.iterator());
    for (Vector column : batch.columns()) {
      shredder.writeColumn(column);
    }
    groupRows += batch.size();
    long buffered = 0;
    for (ChunkWriter chunk : chunks) {
      buffered += chunk.bufferedBytes();
    }
    if (buffered >= GROUP_BYTES || groupRows >= GROUP_ROWS) {
      writeGroup();
    }
  }

  private void writeGroup() throws IOException {
    OutputStream buffered = new BufferedOutputStream(out, OUTPUT_BUFFER_BYTES);
    List<ColumnChunk> columns = new ArrayList<>();
    long start = position;
    long uncompressed = 0;
    for (ChunkWriter chunk : chunks) {
      ColumnChunk column = new ColumnChunk(0).setMeta_data(chunk.finish(buffered, position));
      position += column.getMeta_data().getTotal_compressed_size();
      uncompressed += column.getMeta_data().getTotal_uncompressed_size();
      columns.add(column);
    }
    buffered.flush();
    groups.add(
        new RowGroup(columns, uncompressed, groupRows)
            .setFile_offset(start)
            .setTotal_compressed_size(position - start));
    fileRows += groupRows;
    groupRows = 0;
    chunks.clear();
  }

  private void writeFooter() throws IOException {
    FileMetaData metadata =
        new FileMetaData(1, layout.elements(), fileRows, groups)
            // parquet-java trusts the statistics of text only if the writer's name has this form.
            .setCreated_by("segue version 1.0.0")
            .setKey_value_metadata(layout.notes())
            .setColumn_orders(
                Collections.nCopies(
                    layout.columns().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, footer);
    ByteWriter tail = new ByteWriter(2 * Integer.BYTES);
    tail.writeInt(footer.size());
    tail.writeInt(Footer.MAGIC);
    tail.writeTo(footer);
    footer.writeTo(out);
  }
}
