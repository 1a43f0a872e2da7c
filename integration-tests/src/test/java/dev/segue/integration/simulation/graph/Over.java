package dev.segue.integration.simulation.graph;

import static java.util.Objects.requireNonNull;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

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
      private final List<Event> given = new ArrayList<>();

      @Override
      public List<Event> run(ModelBatch batch) {
        waiting.addAll(batch.inTime(batch.rows(input)));
        List<Event> due = batch.takeClosed(waiting);
        due.sort(input.traits().isOrdered() ? BY_TIME : BY_TIME.thenComparing(Event::line));
        given.addAll(due);
        return IntStream.range(given.size() - due.size(), given.size())
            .mapToObj(index -> resultAt(given, index))
            .toList();
      }

      @Override
      public boolean evicts() {
        return true;
      }
    };
  }

  private Event resultAt(List<Event> all, int index) {
    Event row = all.get(index);
    long time = requireNonNull(row.time());
    Predicate<Event> sameKey = other -> other.key().equals(row.key());
    List<Event> range =
        all.stream()
            .filter(sameKey)
            .filter(other -> requireNonNull(other.time()) <= time && other.time() >= time - seconds)
            .toList();
    List<Event> soFar = all.subList(0, index + 1).stream().filter(sameKey).toList();
    return new Event(
        row.id(),
        time,
        row.key(),
        row.value(),
        Event.words(
            range.stream().mapToInt(Event::value).sum(),
            range.stream().map(Event::id).distinct().count(),
            soFar.stream()
                .skip(Math.max(0, soFar.size() - 1 - rows))
                .mapToInt(Event::value)
                .max()
                .orElseThrow(),
            soFar.size() < 2 ? null : soFar.get(soFar.size() - 2).id(),
            index + 1));
  }
}
