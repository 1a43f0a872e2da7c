package dev.segue.formats.avro;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordFormat;
import dev.segue.formats.RecordReader;
import dev.segue.formats.conversion.SchemaUnion;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Avro container files, with any standard codec. Each file is read by its own schema. */
public record AvroFormat() implements RecordFormat {
  @Override
  public StructType schemaOf(Storage storage, List<String> paths) throws IOException {
    StructType union = StructType.EMPTY;
    Set<String> seen = new HashSet<>();
    for (String path : paths) {
      try (InputFile file = storage.open(path)) {
        String schemaJson = new Container(file).schemaJson();
        if (seen.add(schemaJson)) {
          union = SchemaUnion.of(union, AvroSchemas.toStruct(schemaJson));
        }
      } catch (SegueException e) {
        throw inFile(path, e);
      }
    }
    return union;
  }

  @Override
  public RecordReader open(InputFile file, String name, Cursor from, Projection projection)
      throws IOException {
    RecordReader reader = null;
    try {
      reader = new ContainerReader(file, name, from, projection);
      return reader;
    } catch (SegueException e) {
      throw inFile(name, e);
    } finally {
      if (reader == null) {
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
