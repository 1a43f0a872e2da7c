package dev.segue.formats.json;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordFormat;
import dev.segue.formats.RecordReader;
import dev.segue.formats.debezium.ConnectType;
import dev.segue.formats.debezium.DebeziumRows;
import dev.segue.formats.text.Sampling;
import dev.segue.formats.text.TextEncoding;
import dev.segue.formats.text.TextReader;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * JSON files of Debezium's events, in the order of the database's log. A line {@code null} is a
 * tombstone.
 */
public record DebeziumJsonFormat(
    List<String> keys, TimeFormats times, @Nullable String encoding, TypeOrigin origin)
    implements RecordFormat {
  /** The columns of the last schema that the events carry. */
  @Override
  public StructType schemaOf(Storage storage, List<String> paths) throws IOException {
    DebeziumJson json = new DebeziumJson();
    AtomicReference<ConnectType> last = new AtomicReference<>(ConnectType.UNKNOWN);
    Consumer<JsonScanner> observer =
        in -> {
          ConnectType type = json.read(in).type();
          if (!type.parts().isEmpty()) {
            last.set(type);
          }
        };
    Sampling.read(
        storage,
        paths,
        TextEncoding.named(encoding),
        (input, name) -> new JsonRecords(input, observer));
    return requireNonNull(last.get()).tableColumns();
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
          DebeziumJson json = new DebeziumJson();
          DebeziumRows rows =
              new DebeziumRows(projection, keys, DebeziumRows.Order.LOG, times, origin);
          JsonRecords records =
              new JsonRecords(
                  input,
                  in -> add(json.read(in), rows, () -> TextReader.place(name, input.line())));

          return new TextReader(input, name, records, rows, projection);
        });
  }

  private static void add(DebeziumJson.Event event, DebeziumRows rows, Supplier<String> place) {
    String problem;
    try {
      problem = event.addTo(rows, DebeziumRows.Link.NONE);
    } catch (SegueException e) {
      throw e.within(place.get());
    }
    if (problem != null) {
      throw new BadJson(problem);
    }
  }
}
