package dev.segue.formats.csv;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordFormat;
import dev.segue.formats.RecordReader;
import dev.segue.formats.UnfinishedFileException;
import dev.segue.formats.text.Sampling;
import dev.segue.formats.text.TextInput;
import dev.segue.formats.text.TextReader;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.StructType;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.List;

/** CSV files, each with its own separator, header and decimal mark. */
public record CsvFormat(CsvDialect dialect, TimeFormats times, TypeOrigin origin)
    implements RecordFormat {
  public CsvFormat(CsvDialect dialect, TimeFormats times) {
    this(dialect, times, TypeOrigin.DECLARED);
  }

  @Override
  public StructType schemaOf(Storage storage, List<String> paths) throws IOException {
    CsvInference inference = new CsvInference(this);
    Sampling.read(storage, paths, dialect.charset(), inference);
    return inference.schema();
  }

  @Override
  public SourceColumns columnsOf(Storage storage, List<String> paths) throws IOException {
    return SourceColumns.of(schemaOf(storage, paths)).withInferred(true);
  }

  @Override
  public RecordReader open(InputFile file, String name, Cursor from, Projection projection)
      throws IOException {
    return TextReader.open(
        file,
        name,
        dialect.charset(),
        from,
        input -> {
          CsvLayout layout = layoutOf(input, name, projection.schema());
          LocalNumbers numbers =
              LocalNumbers.survey(
                  input,
                  dialect,
                  layout,
                  CsvDecoder.numericFields(layout, dialect, projection.schema()));
          TextReader.Factory readers =
              text -> {
                CsvDecoder decoder = new CsvDecoder(name, layout, numbers.copy(), this, projection);
                CsvRecords records = new CsvRecords(text, layout, dialect, decoder::decode);
                return new TextReader(text, name, records, decoder, projection);
              };
          return readers.over(input).helpedBy(readers);
        });
  }

  @Override
  public boolean matchesByName() {
    return dialect.hasHeader();
  }

  private CsvLayout layoutOf(TextInput input, String name, StructType schema) throws IOException {
    try {
      return new LayoutDetector(input, name, dialect, schema).detect();
    } catch (SegueException e) {
      // A growing file may so far hold only the lines above its header.
      throw input.endsForNow() ? new UnfinishedFileException(e.detail(), e) : e;
    }
  }
}
