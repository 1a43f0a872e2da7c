package dev.segue.formats.parquet;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.FileEncoder;
import dev.segue.formats.parquet.write.ParquetWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes Parquet files, with checksums on their pages and statistics on their row groups. */
public record ParquetFileEncoder(Compression compression, ParquetEncoding encoding)
    implements FileEncoder {
  /** Writes the encodings that every reader knows. */
  public ParquetFileEncoder(Compression compression) {
    this(compression, ParquetEncoding.PLAIN);
  }

  @Override
  public String extension() {
    return ".parquet";
  }

  @Override
  public void check(StructType schema) {
    if (schema.size() == 0) {
      throw new SegueException("a Parquet file needs at least one column.");
    }
    for (Field column : schema.fields()) {
      if (holdsEmptyStruct(column.type())) {
        throw new SegueException(
            "Parquet cannot hold the column `"
                + column.name()
                + "`, since it has a struct without fields. Leave it out with `drop`.");
      }
    }
  }

  @Override
  public BatchWriter open(OutputStream out, StructType schema) throws IOException {
    return open(out, schema, List.of());
  }

  /** Starts a file whose fields have the ids of the mappings at their positions. */
  public BatchWriter open(OutputStream out, StructType schema, List<FieldMapping> ids)
      throws IOException {
    check(schema);
    return new ParquetWriter(out, schema, ids, compression, encoding);
  }

  private static boolean holdsEmptyStruct(DataType type) {
    if (type instanceof StructType struct) {
      return struct.size() == 0
          || struct.fields().stream().anyMatch(field -> holdsEmptyStruct(field.type()));
    } else if (type instanceof MapType map) {
      return holdsEmptyStruct(map.key()) || holdsEmptyStruct(map.value());
    }
    return type instanceof ArrayType array && holdsEmptyStruct(array.element());
  }
}
