package dev.segue.integration.simulation.graph;

import static java.util.Objects.requireNonNull;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Functions over three windows: a range of time by key, some rows by key, and all rows.
 *
 * @param seconds how far the range reaches back
 * @param rows how far the frame of rows does
 */
record Over(Edge input, int seconds, int rows) implements Step {
  private static final Comparator<Event> BY_TIME =
      Comparator.comparing(event -> requireNonNull(event.time()));

  static Step draw(GraphDrawer drawer) {
    return new Over(
        drawer.withWatermark(drawer.input()),
        drawer.random().nextInt(30),
        drawer.random().nextInt(8));
  }

  @Override
  public List<Edge> inputs() {
    return List.of(input);
  }

  @Override
  public Traits traits() {
    Traits before = input.traits();
    return new Traits(false, before.isAggregated(), before.delay(), before.timeSources());
  }

  @Override
  public Dataset<Row> apply(Datasets datasets) {
    String order = input.traits().isOrdered() ? "order by ts" : "order by ts, " + Event.LINE;
    String range =
        "over (partition by key order by ts range interval " + seconds + " seconds preceding)";
    String byKey = "over (partition by key " + order;
    return datasets
        .of(input)
        .selectExpr(
            "id",
            "ts",
            "key",
            "value",
            "concat_ws(' ', sum(value) %s, count(distinct id) %s, max(value) %s rows %s preceding), lag(id) %s), row_number() over (%s)) as note"
                .formatted(range, range, byKey, rows, byKey, order));
  }

  @Override
  public StepModel model() {
    return new StepModel() {
      private final List<Event> waiting = new ArrayList<>();
      private final Map<String, List<Event>> given = new HashMap<>();
      private int count;

      @Override
      public List<Event> run(ModelBatch batch) {
        waiting.addAll(batch.inTime(batch.rows(input)));
        List<Event> due = batch.takeClosed(waiting);
        due.sort(input.traits().isOrdered() ? BY_TIME : BY_TIME.thenComparing(Event::line));
        List<Supplier<Event>> results = new ArrayList<>();
        for (Event row : due) {
          List<Event> ofKey = given.computeIfAbsent(row.key(), key -> new ArrayList<>());
          int index = ofKey.size();
          int number = ++count;
          ofKey.add(row);
          // A range also takes the later rows of the same time.
          results.add(() -> resultAt(ofKey, index, number));
        }
        return results.stream().map(Supplier::get).toList();
      }

      @Override
      public boolean evicts() {
        return true;
      }
    };
  }

  /** The rows of a key are in the order of their times. */
  private Event resultAt(List<Event> ofKey, int index, int number) {
    Event row = ofKey.get(index);
    long time = requireNonNull(row.time());
    int from = index;
    while (from > 0 && requireNonNull(ofKey.get(from - 1).time()) >= time - seconds) {
      from--;
    }
    List<Event> range =
        ofKey.subList(from, ofKey.size()).stream()
            .takeWhile(other -> requireNonNull(other.time()) <= time)
            .toList();
    return new Event(
        row.id(),
        time,
        row.key(),
        row.value(),
        Event.words(
            range.stream().mapToInt(Event::value).sum(),
            range.stream().map(Event::id).distinct().count(),
            ofKey.subList(Math.max(0, index - rows), index + 1).stream()
                .mapToInt(Event::value)
                .max()
                .orElseThrow(),
            index == 0 ? null : ofKey.get(index - 1).id(),
            number));
  }
}
