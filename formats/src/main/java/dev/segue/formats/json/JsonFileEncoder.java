package dev.segue.formats.json;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.FileEncoder;
import dev.segue.formats.text.TextWriter;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.io.OutputStream;

/** Writes files of one JSON object a line. */
public record JsonFileEncoder(Compression compression) implements FileEncoder {
  /** Throws for a compression that text files do not have. */
  public JsonFileEncoder {
    TextWriter.suffix(compression);
  }

  @Override
  public String extension() {
    return ".json" + TextWriter.suffix(compression);
  }

  /** JSON holds every type. */
  @Override
  public void check(StructType schema) {}

  @Override
  public BatchWriter open(OutputStream out, StructType schema) throws IOException {
    return new TextWriter(out, compression, new byte[0], new JsonEncoder(schema));
  }
}
