package dev.segue.formats.json;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordFormat;
import dev.segue.formats.RecordReader;
import dev.segue.formats.text.Sampling;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TextInput;
import dev.segue.formats.text.TextReader;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeFormats;
import dev.segue.formats.time.TimeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.StructType;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** JSON files: one object a line, objects one after another, or one array of objects. */
public record JsonFormat(TimeFormats times, @Nullable String encoding, TypeOrigin origin)
    implements RecordFormat {
  public JsonFormat(TimeFormats times, @Nullable String encoding) {
    this(times, encoding, TypeOrigin.DECLARED);
  }

  @Override
  public StructType schemaOf(Storage storage, List<String> paths) throws IOException {
    JsonShape shape = new JsonShape(new TimeParser(times));
    Sampling.read(
        storage,
        paths,
        TextEncoding.named(encoding),
        (input, name) -> new JsonRecords(input, shape::observeRecord));
    return shape.columns();
  }

  @Override
  public SourceColumns columnsOf(Storage storage, List<String> paths) throws IOException {
    return SourceColumns.of(schemaOf(storage, paths)).withInferred(true);
  }

  @Override
  public RecordReader open(InputFile file, String name, Cursor from, Projection projection)
      throws IOException {
    return open(file, name, from, projection, (input, decoder) -> decoder::read);
  }

  @Override
  public RecordReader skim(InputFile file, String name, Cursor from, Projection projection)
      throws IOException {
    int field = projection.used().size() == 1 ? projection.used().iterator().next() : -1;
    if (field < 0 || !RecordSkimmer.canFind(projection.schema().name(field))) {
      return open(file, name, from, projection);
    }
    return open(
        file,
        name,
        from,
        projection,
        (input, decoder) -> {
          input.skim();
          RecordSkimmer skimmer = new RecordSkimmer(input, projection.schema().name(field));
          return in -> decoder.skim(in, skimmer, field);
        });
  }

  private RecordReader open(
      InputFile file,
      String name,
      Cursor from,
      Projection projection,
      BiFunction<TextInput, JsonDecoder, Consumer<JsonScanner>> reading)
      throws IOException {
    TextReader.Factory readers =
        input -> {
          JsonDecoder decoder = new JsonDecoder(projection, times, origin);
          JsonRecords records = new JsonRecords(input, reading.apply(input, decoder));
          return new TextReader(input, name, records, decoder, projection);
        };
    return TextReader.open(
        file,
        name,
        TextEncoding.named(encoding),
        from,
        input -> readers.over(input).helpedBy(readers));
  }
}
