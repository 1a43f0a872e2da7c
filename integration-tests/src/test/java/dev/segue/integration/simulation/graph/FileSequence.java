package dev.segue.integration.simulation.graph;

import static java.util.Objects.requireNonNull;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** A source: a folder of history, followed by a folder of live files. */
record FileSequence(Child history, Child live) implements Step {
  private static final long FIRST_SECOND = Instant.parse("2020-01-01T00:00:00Z").getEpochSecond();

  /** One folder, of Parquet or JSON files. */
  record Child(String name, boolean isParquet, int filesABatch, List<InputRows> files) {
    String format() {
      return isParquet ? "parquet" : "json";
    }

    String folder() {
      return "/simulated/" + name;
    }

    int batches() {
      return (files.size() + filesABatch - 1) / filesABatch;
    }

    Dataset<Row> read(Session session) {
      return session
          .readStream()
          .format(format())
          .schema(InputRows.SCHEMA)
          .option("maxFilesPerTrigger", filesABatch)
          .load(folder())
          .name(name);
    }

    @Override
    public String toString() {
      return files.size() + " " + format() + " files, " + filesABatch + " a batch";
    }
  }

  static FileSequence draw(Random random, String name, int mostFilesAChild, int mostRowsAFile) {
    List<Child> children = new ArrayList<>();
    long now = FIRST_SECOND;
    for (String role : List.of("history", "live")) {
      boolean isParquet = random.nextBoolean();
      List<InputRows> files = new ArrayList<>();
      for (int left = 1 + random.nextInt(mostFilesAChild); left > 0; left--) {
        now += random.nextInt(20);
        files.add(InputRows.draw(random, now, mostRowsAFile, !isParquet));
      }
      children.add(
          new Child(name + "-" + role, isParquet, Choices.oneOf(random, 1, 1, 2, 3), files));
    }
    return new FileSequence(children.get(0), children.get(1));
  }

  @Override
  public List<Edge> inputs() {
    return List.of();
  }

  @Override
  public Traits traits() {
    return new Traits(true, false, OptionalInt.empty(), List.of(this));
  }

  @Override
  public Dataset<Row> apply(Datasets datasets) {
    return history.read(datasets.session()).followedBy(live.read(datasets.session()));
  }

  @Override
  public StepModel model() {
    return new StepModel() {
      private @Nullable Reading reading;

      @Override
      public void prepare(Reading next) {
        reading = next;
      }

      @Override
      public List<Event> run(ModelBatch batch) {
        List<Event> events = new ArrayList<>();
        for (InputRows file : requireNonNull(reading).batchOf(FileSequence.this)) {
          events.addAll(file.events());
          Collections.nCopies(file.malformed(), "malformed").forEach(batch::reject);
        }
        return events;
      }
    };
  }

  int batches() {
    return history.batches() + live.batches();
  }

  Map<String, byte[]> files() {
    Map<String, byte[]> contents = new LinkedHashMap<>();
    for (Child child : List.of(history, live)) {
      for (int i = 0; i < child.files().size(); i++) {
        InputRows file = child.files().get(i);
        contents.put(
            child.folder() + "/" + i + "." + child.format(),
            child.isParquet() ? file.parquet() : file.json());
      }
    }
    return contents;
  }
}
