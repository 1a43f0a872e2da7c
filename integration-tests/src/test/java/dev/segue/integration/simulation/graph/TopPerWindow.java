package dev.segue.integration.simulation.graph;

import dev.segue.api.Dataset;
import dev.segue.api.Functions;
import dev.segue.api.Row;
import dev.segue.api.Top;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.Random;
import java.util.TreeMap;

/**
 * The rows with the greatest values in each tumbling window. A row has its window's end as {@code
 * ts}.
 */
record TopPerWindow(Edge input, int size, int n, boolean keepsTies) implements Step {
  static Step draw(GraphDrawer drawer) {
    Random random = drawer.random();
    return new TopPerWindow(
        drawer.withWatermark(drawer.input()),
        2 + random.nextInt(20),
        1 + random.nextInt(3),
        random.nextBoolean());
  }

  @Override
  public List<Edge> inputs() {
    return List.of(input);
  }

  @Override
  public Traits traits() {
    return new Traits(false, input.traits().isAggregated(), OptionalInt.empty(), List.of());
  }

  @Override
  public Dataset<Row> apply(Datasets datasets) {
    Top top = Top.of(n).per(Functions.window(Functions.col("ts"), size + "s")).rank("place");
    top =
        breaksTiesByLine()
            ? top.orderBy("value div 20 desc", Event.LINE)
            : top.orderBy("value div 20 desc");
    return datasets
        .of(input)
        .top(keepsTies ? top.withTies() : top)
        .selectExpr("id", "window.end as ts", "key", "value", "cast(place as string) as note");
  }

  @Override
  public StepModel model() {
    return new StepModel() {
      private final NavigableMap<Long, List<Event>> byEnd = new TreeMap<>();

      @Override
      public List<Event> run(ModelBatch batch) {
        for (Event event : batch.rows(input)) {
          Long end = event.time() == null ? null : event.time() / size * size + size;
          if (end == null || end <= batch.late()) {
            batch.reject(end == null ? "noEventTime" : "late");
          } else {
            byEnd.computeIfAbsent(end, unused -> new ArrayList<>()).add(event);
          }
        }
        List<Event> rows = new ArrayList<>();
        Map<Long, List<Event>> closed = byEnd.headMap(batch.closing(), true);
        closed.forEach((end, members) -> rows.addAll(first(members, end)));
        closed.clear();
        return rows;
      }

      @Override
      public boolean evicts() {
        return true;
      }
    };
  }

  private boolean breaksTiesByLine() {
    return !keepsTies && !input.traits().isOrdered();
  }

  private List<Event> first(List<Event> members, long end) {
    Comparator<Event> order = Comparator.comparing(event -> -(event.value() / 20));
    members.sort(breaksTiesByLine() ? order.thenComparing(Event::line) : order);
    List<Event> first = new ArrayList<>();
    for (int index = 0; index < members.size(); index++) {
      Event row = members.get(index);
      long rank =
          1
              + (keepsTies
                  ? members.stream().filter(other -> order.compare(other, row) < 0).count()
                  : index);
      if (rank <= n) {
        first.add(new Event(row.id(), end, row.key(), row.value(), Event.words(rank)));
      }
    }
    return first;
  }
}
