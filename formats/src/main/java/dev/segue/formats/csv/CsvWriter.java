package dev.segue.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.text.ScalarText;
import dev.segue.formats.text.TextWriter;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes one CSV file. */
final class CsvWriter implements BatchWriter {
  private final boolean escapeFormulas;
  private final byte[] rowOfNulls;
  private final TextWriter file;
  private long escapedValues;

  CsvWriter(
      OutputStream out,
      Compression compression,
      StructType schema,
      boolean escapeFormulas,
      boolean hasHeader)
      throws IOException {
    this.escapeFormulas = escapeFormulas;
    rowOfNulls = rowOfNulls(schema);
    ByteWriter header = new ByteWriter(256);
    for (int i = 0; hasHeader && i < schema.size(); i++) {
      byte[] name = schema.name(i).getBytes(UTF_8);
      writeText(name, 0, name.length, header);
      header.writeByte(i + 1 < schema.size() ? ',' : '\n');
    }
    file = new TextWriter(out, compression, header.toByteArray(), this::writeRow);
  }

  @Override
  public void write(Batch batch) throws IOException {
    file.write(batch);
  }

  @Override
  public Map<String, Long> metrics() {
    return Map.of(SinkWriter.ESCAPED_FORMULAS, escapedValues);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /**
   * Readers skip a blank row, so one field is quoted. Outside text and binary that still means
   * null.
   */
  private static byte[] rowOfNulls(StructType schema) {
    int quoted =
        IntStream.range(0, schema.size())
            .filter(i -> schema.type(i) != Primitive.STRING && schema.type(i) != Primitive.BINARY)
            .findFirst()
            .orElse(0);
    return (",".repeat(quoted) + "\"\"" + ",".repeat(Math.max(0, schema.size() - 1 - quoted)))
        .getBytes(UTF_8);
  }

  private void writeRow(Batch batch, int row, ByteWriter out) {
    int rowStart = out.size();
    for (int i = 0; i < batch.columns().size(); i++) {
      if (i > 0) {
        out.writeByte(',');
      }
      Vector column = batch.column(i);
      if (column.isNull(row)) {
        continue;
      }
      if (column instanceof BytesVector text
          && (text.type() == Primitive.STRING || text.length(row) == 0)) {
        escapedValues += writeText(text.data(), text.start(row), text.length(row), out) ? 1 : 0;
      } else {
        ScalarText.write(column, row, out);
      }
    }
    if (out.size() - rowStart < batch.columns().size()) {
      out.resize(rowStart);
      out.write(rowOfNulls);
    }
  }

  /** Returns whether the text was escaped. */
  private boolean writeText(byte[] bytes, int start, int length, ByteWriter out) {
    int end = start + length;
    boolean quoted = needsQuotes(bytes, start, end);
    if (quoted) {
      out.writeByte('"');
    }
    boolean escaped = escapeFormulas && FormulaGuard.isNeeded(bytes, start, end);
    if (escaped) {
      out.writeByte(FormulaGuard.MARK);
    }
    int copied = start;
    for (int i = start; quoted && i < end; i++) {
      if (bytes[i] == '"') {
        out.write(bytes, copied, i + 1 - copied);
        copied = i;
      }
    }
    out.write(bytes, copied, end - copied);
    if (quoted) {
      out.writeByte('"');
    }
    return escaped;
  }

  /**
   * Other separators are quoted too, so that a reader that assumes one of them cannot cut the text
   * into cells.
   */
  private static boolean needsQuotes(byte[] bytes, int start, int end) {
    if (start == end || CsvRow.isSpace(bytes[start]) || CsvRow.isSpace(bytes[end - 1])) {
      return true;
    }
    for (int i = start; i < end; i++) {
      byte character = bytes[i];
      if (character == ','
          || character == '"'
          || character == ';'
          || character == '|'
          || (character >= 0 && character < ' ')) {
        return true;
      }
    }
    return false;
  }
}
