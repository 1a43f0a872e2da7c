package dev.segue.integration.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.formats.parquet.ParquetFile;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A JSON or Parquet file, as a reader of its folder finds it. */
record PublishedFile(String path, byte[] content) implements InputFile, ReadProblems {
  /** The values of a column of text. */
  List<String> column(String name) {
    try {
      return path.endsWith(".parquet") ? parquetColumn(name) : jsonColumn(name);
    } catch (IOException | RuntimeException e) {
      throw new AssertionError("the published file " + path + " is damaged: " + e.getMessage(), e);
    }
  }

  @Override
  public long length() {
    return content.length;
  }

  @Override
  public void readFully(long position, byte[] buffer, int offset, int count) {
    System.arraycopy(content, (int) position, buffer, offset, count);
  }

  @Override
  public void close() {}

  @Override
  public void malformed(String position, String record, String message) {
    throw new IllegalStateException(message);
  }

  @Override
  public void unknownField(String name, String position) {}

  private List<String> jsonColumn(String name) {
    return new String(content, UTF_8)
        .lines()
        .map(
            line ->
                ((Node.Scalar) requireNonNull(((Node.Entries) NodeJson.parse(line)).get(name)))
                    .text())
        .toList();
  }

  private List<String> parquetColumn(String name) throws IOException {
    ParquetFile file = ParquetFile.read(this, path);
    Projection projection = Projection.all(StructType.of(new Field(name, Primitive.STRING)));
    List<String> values = new ArrayList<>();
    for (int group = 0; group < file.rowGroups(); group++) {
      file.read(
          this,
          group,
          0,
          file.rows(group),
          projection,
          batch ->
              IntStream.range(0, batch.size())
                  .forEach(row -> values.add((String) batch.row(row).get(0))),
          this);
    }
    return values;
  }
}
