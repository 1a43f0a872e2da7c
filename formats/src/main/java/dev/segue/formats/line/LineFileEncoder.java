package dev.segue.formats.line;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.FileEncoder;
import dev.segue.formats.text.TextWriter;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import java.io.IOException;
import java.io.OutputStream;

/** Writes one string column as lines. Null is an empty line. */
public record LineFileEncoder(Compression compression) implements FileEncoder {
  /** Throws for a compression that text files do not have. */
  public LineFileEncoder {
    TextWriter.suffix(compression);
  }

  @Override
  public String extension() {
    return ".txt" + TextWriter.suffix(compression);
  }

  @Override
  public void check(StructType schema) {
    if (schema.size() != 1 || schema.type(0) != Primitive.STRING) {
      throw new SegueException(
          "a text file holds one string column, but the rows have "
              + schema.toDdl()
              + ". Make one with `concat_ws` or `to_json`.");
    }
  }

  @Override
  public BatchWriter open(OutputStream out, StructType schema) throws IOException {
    if (schema.size() > 1) {
      throw new SegueException(
          "a `partitionBy` value cannot be a folder's name, as empty text cannot, and a text file has no other place for it. Replace such values first.");
    }
    return new TextWriter(out, compression, new byte[0], LineFileEncoder::writeLine);
  }

  private static void writeLine(Batch batch, int row, ByteWriter out) {
    if (batch.column(0) instanceof BytesVector text && !text.isNull(row)) {
      out.write(text.data(), text.start(row), text.length(row));
    }
  }
}
