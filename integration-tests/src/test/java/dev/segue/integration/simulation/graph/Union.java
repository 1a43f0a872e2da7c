package dev.segue.integration.simulation.graph;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of two edges, of which both or neither have a watermark. */
record Union(Edge first, Edge second) implements Step {
  static Step draw(GraphDrawer drawer) {
    Edge first = drawer.input();
    Edge second = drawer.otherInput();
    return first.traits().hasWatermark()
            || second.traits().hasWatermark()
            || drawer.random().nextBoolean()
        ? new Union(drawer.withWatermark(first), drawer.withWatermark(second))
        : new Union(first, second);
  }

  @Override
  public List<Edge> inputs() {
    return List.of(first, second);
  }

  @Override
  public Traits traits() {
    Traits one = first.traits();
    Traits other = second.traits();
    return new Traits(
        one.isOrdered() && other.isOrdered(),
        one.isAggregated() || other.isAggregated(),
        IntStream.concat(one.delay().stream(), other.delay().stream()).max(),
        concat(one.timeSources(), other.timeSources()));
  }

  @Override
  public Dataset<Row> apply(Datasets datasets) {
    return datasets.of(first).unionByName(datasets.of(second));
  }

  @Override
  public StepModel model() {
    return batch -> concat(batch.rows(first), batch.rows(second));
  }

  private static <T> List<T> concat(List<T> one, List<T> other) {
    return Stream.concat(one.stream(), other.stream()).toList();
  }
}
