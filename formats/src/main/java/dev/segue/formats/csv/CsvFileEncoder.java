package dev.segue.formats.csv;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.FileEncoder;
import dev.segue.formats.text.TextWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes CSV files with commas and line feeds. Null is an empty field, and empty text a quoted one.
 *
 * @param escapeFormulas whether text that a spreadsheet would run gets a leading apostrophe
 */
public record CsvFileEncoder(Compression compression, boolean escapeFormulas, boolean header)
    implements FileEncoder {

  /** Throws for a compression that text files do not have. */
  public CsvFileEncoder {
    TextWriter.suffix(compression);
  }

  @Override
  public String extension() {
    return ".csv" + TextWriter.suffix(compression);
  }

  @Override
  public void check(StructType schema) {
    for (Field field : schema.fields()) {
      if (field.type().isNested()) {
        throw new SegueException(
            "CSV cannot hold the column `"
                + field.name()
                + "`, which is "
                + field.type()
                + ". Select its parts, or turn it into text with `to_json`.");
      }
    }
  }

  @Override
  public BatchWriter open(OutputStream out, StructType schema) throws IOException {
    return new CsvWriter(out, compression, schema, escapeFormulas, header);
  }
}
