package dev.segue.examples.extending;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.option.Property;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.Storage;
import java.io.IOException;

/**
 * Writes each batch's number of rows to a file named for the batch, so that a repeated delivery
 * changes nothing.
 */
public final class CountsSink implements SinkDefinition<CountsSink.Options> {
  /** What a job gives it. */
  public record Options(@Property("The folder to write.") String path) {}

  @Override
  public String name() {
    return "counts";
  }

  @Override
  public Class<Options> optionsType() {
    return Options.class;
  }

  @Override
  public Sink create(Options options, SinkContext context) {
    return new Counts(context.storage(), context.resolve(options.path()));
  }

  private record Counts(Storage storage, String folder) implements Sink {
    @Override
    public String description() {
      return "counts in " + folder;
    }

    @Override
    public void commit(Commit commit) throws IOException {
      long count = 0;
      for (Batch batch : commit.rows()) {
        count += batch.size();
      }
      storage.overwrite(folder + "/" + commit.batchId() + ".txt", (count + "\n").getBytes(UTF_8));
    }
  }
}
