package dev.segue.integration.simulation.graph;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code dropDuplicates} or {@code dropDuplicatesWithinWatermark}. */
record Deduplicate(Edge input, Keys keys) implements Step {
  enum Keys {
    ID,
    ID_AND_TIME,
    ID_WITHIN_WATERMARK,
    ALL_COLUMNS
  }

  /** Which of two different rows comes first is known only on an ordered edge. */
  static Step draw(GraphDrawer drawer) {
    Edge input = drawer.input();
    Keys keys =
        input.traits().isOrdered()
            ? Choices.oneOf(drawer.random(), Keys.values())
            : Keys.ALL_COLUMNS;
    boolean isTimed = keys == Keys.ID_WITHIN_WATERMARK || drawer.random().nextInt(4) > 0;
    return new Deduplicate(isTimed ? drawer.withWatermark(input) : input, keys);
  }

  @Override
  public List<Edge> inputs() {
    return List.of(input);
  }

  @Override
  public Traits traits() {
    return input.traits();
  }

  @Override
  public Dataset<Row> apply(Datasets datasets) {
    Dataset<Row> rows = datasets.of(input);
    return switch (keys) {
      case ID -> rows.dropDuplicates("id");
      case ID_AND_TIME -> rows.dropDuplicates("id", "ts");
      case ID_WITHIN_WATERMARK -> rows.dropDuplicatesWithinWatermark("id");
      case ALL_COLUMNS -> rows.distinct();
    };
  }

  @Override
  public StepModel model() {
    return new StepModel() {
      private final Map<String, Long> seenUntil = new HashMap<>();

      @Override
      public List<Event> run(ModelBatch batch) {
        List<Event> firsts = new ArrayList<>();
        for (Event event : batch.rows(input)) {
          Long time = input.traits().hasWatermark() ? event.time() : null;
          if (time != null && time <= batch.late()) {
            batch.reject("late");
          } else if (time == null && keys == Keys.ID_WITHIN_WATERMARK) {
            batch.reject("noEventTime");
          } else if (seenUntil.putIfAbsent(keyOf(event), time == null ? NEVER : expiry(time))
              == null) {
            firsts.add(event);
          }
        }
        seenUntil.values().removeIf(until -> until <= batch.closing());
        return firsts;
      }

      @Override
      public boolean evicts() {
        return input.traits().hasWatermark() && keys != Keys.ID;
      }
    };
  }

  private String keyOf(Event event) {
    return switch (keys) {
      case ID, ID_WITHIN_WATERMARK -> Event.words(event.id());
      case ID_AND_TIME -> Event.words(event.id(), event.time());
      case ALL_COLUMNS -> event.toString();
    };
  }

  private long expiry(long time) {
    return switch (keys) {
      case ID -> StepModel.NEVER;
      case ID_WITHIN_WATERMARK -> time + input.traits().delay().orElseThrow();
      case ID_AND_TIME, ALL_COLUMNS -> time;
    };
  }
}
