package dev.segue.integration.simulation.graph;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import java.util.List;

/** Keeps the rows with at least some value. */
record Filter(Edge input, int least) implements Step {
  static Step draw(GraphDrawer drawer) {
    return new Filter(drawer.input(), drawer.random().nextInt(50));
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
    return datasets.of(input).filter("value >= " + least);
  }

  @Override
  public StepModel model() {
    return batch -> batch.rows(input).stream().filter(event -> event.value() >= least).toList();
  }
}
