package dev.segue.formats.line;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordFormat;
import dev.segue.formats.RecordReader;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TextReader;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Text files whose lines, empty ones too, are the rows of one string column. */
public record LineFormat(@Nullable String encoding) implements RecordFormat {
  public static final StructType COLUMNS = StructType.of(new Field("value", Primitive.STRING));

  @Override
  public StructType schemaOf(Storage storage, List<String> paths) {
    return COLUMNS;
  }

  @Override
  public RecordReader open(InputFile file, String name, Cursor from, Projection projection)
      throws IOException {
    return TextReader.open(
        file,
        name,
        TextEncoding.named(encoding),
        from,
        input -> {
          Lines lines = new Lines(input, projection.schema());
          return new TextReader(input, name, lines, lines, projection);
        });
  }

  @Override
  public boolean matchesByName() {
    return false;
  }
}
