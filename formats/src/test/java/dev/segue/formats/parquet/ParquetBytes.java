package dev.segue.formats.parquet;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Writes and reads whole Parquet files for tests. */
final class ParquetBytes {
  static final String NAME = "in/a.parquet";

  private ParquetBytes() {}

  static byte[] write(StructType schema, Compression compression, List<Batch> batches)
      throws IOException {
    return write(schema, new ParquetFileEncoder(compression, ParquetEncoding.DELTA), batches);
  }

  static byte[] write(StructType schema, ParquetFileEncoder encoder, List<Batch> batches)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (BatchWriter writer = encoder.open(out, schema)) {
      for (Batch batch : batches) {
        writer.write(batch);
      }
    }
    return out.toByteArray();
  }

  static ParquetFile footer(byte[] content) throws IOException {
    return ParquetFile.read(new MemoryFile(content), NAME);
  }

  static Collected read(byte[] content) throws IOException {
    return read(content, footer(content).schema());
  }

  static Collected read(byte[] content, StructType schema) throws IOException {
    ParquetFile file = footer(content);
    Collected collected = new Collected(schema);
    for (int group = 0; group < file.rowGroups(); group++) {
      file.read(
          new MemoryFile(content),
          group,
          0,
          file.rows(group),
          Projection.all(schema),
          collected,
          collected);
    }
    return collected;
  }

  /** The file that DuckDB writes for a query, with further options of its COPY statement. */
  static byte[] fromDuckDb(Path folder, String query, String options)
      throws IOException, SQLException {
    Path file = folder.resolve("duckdb.parquet");
    askDuckDb("copy (" + query + ") to '" + file + "' (format parquet" + options + ")");
    return Files.readAllBytes(file);
  }

  /** The first column of DuckDB's answer. */
  static List<String> askDuckDb(String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        try (ResultSet rows = statement.getResultSet()) {
          while (rows.next()) {
            values.add(rows.getString(1));
          }
        }
      }
    }
    return values;
  }
}
