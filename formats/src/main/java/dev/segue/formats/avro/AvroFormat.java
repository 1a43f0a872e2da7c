package dev.segue.formats.avro;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordFormat;
import dev.segue.formats.RecordReader;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.StructType;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.List;

/**
 * Avro container files, with any standard codec. Each file's schema is resolved against the
 * reader's.
 */
public record AvroFormat(ReaderSchema reader) implements RecordFormat {
  @Override
  public StructType schemaOf(Storage storage, List<String> paths) throws IOException {
    return columnsOf(storage, paths).schema();
  }

  @Override
  public SourceColumns columnsOf(Storage storage, List<String> paths) throws IOException {
    AvroColumns columns = new AvroColumns();
    for (String path : paths) {
      try (InputFile file = storage.open(path)) {
        columns.add(new Container(file).schemaJson());
      } catch (SegueException e) {
        throw inFile(path, e);
      }
    }
    return columns.columns();
  }

  @Override
  public RecordReader open(InputFile file, String name, Cursor from, Projection projection)
      throws IOException {
    RecordReader records = null;
    try {
      records = new ContainerReader(file, name, from, projection, reader);
      return records;
    } catch (SegueException e) {
      throw inFile(name, e);
    } finally {
      if (records == null) {
        file.close();
      }
    }
  }

  static SegueException inFile(String place, SegueException failure) {
    if (failure instanceof AvroInput.MalformedException) {
      return new SegueException(
          place + ": the file is damaged: " + failure.detail() + ". Replace it with a sound copy.",
          failure);
    }
    return failure.within(place);
  }
}
