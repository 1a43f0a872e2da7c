package dev.segue.integration.simulation.graph;

import dev.segue.api.OutputMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;

/**
 * Draws a graph step by step. A step's {@code draw} asks it for inputs, which may be in use
 * already.
 */
final class GraphDrawer {
  /** The kinds of step. One that is listed twice is drawn twice as often. */
  private static final List<Function<GraphDrawer, Step>> KINDS =
      List.of(
          Filter::draw,
          Union::draw,
          Join::draw,
          Join::draw,
          EventTimeMark::draw,
          Deduplicate::draw,
          Deduplicate::draw,
          Keyed::draw,
          Keyed::draw,
          Over::draw,
          AsOfJoin::draw,
          TopPerWindow::draw,
          Aggregate::draw,
          Aggregate::draw);

  private static final int MOST_STEPS = 4;
  private static final int MOST_SOURCES = 2;

  private final Random random;
  private final int mostFilesAChild;
  private final int mostRowsAFile;
  private final List<Edge> edges = new ArrayList<>();
  private int sources;

  GraphDrawer(Random random, int mostFilesAChild, int mostRowsAFile) {
    this.random = random;
    this.mostFilesAChild = mostFilesAChild;
    this.mostRowsAFile = mostRowsAFile;
  }

  /** Every edge that no step takes is an output, and so may any other be. */
  Graph draw() {
    addSource();
    for (int left = 1 + random.nextInt(MOST_STEPS); left > 0; left--) {
      add(KINDS.get(random.nextInt(KINDS.size())).apply(this));
    }
    List<Edge> taken = edges.stream().flatMap(edge -> edge.step().inputs().stream()).toList();
    List<Edge> written = new ArrayList<>(edges);
    written.removeAll(taken);
    // With a single output, an unnamed stream is not shared, but read anew at each place.
    boolean shares = Set.copyOf(taken).size() < taken.size();
    if (written.size() == 1 && (shares || random.nextInt(4) > 0)) {
      written.add(edges.get(random.nextInt(edges.size())));
    }
    return new Graph(edges, written);
  }

  int mostRowsAFile() {
    return mostRowsAFile;
  }

  Random random() {
    return random;
  }

  /** An input: mostly the newest edge, so that chains grow long. */
  Edge input() {
    List<Edge> open = appending();
    return open.get(random.nextInt(3) > 0 ? open.size() - 1 : random.nextInt(open.size()));
  }

  /** A second input: a source of its own or any edge, even the first input. */
  Edge otherInput() {
    List<Edge> open = appending();
    return sources < MOST_SOURCES
            && mostRowsAFile <= Reading.MOST_ROWS_OF_ALIGNED_FILE
            && random.nextBoolean()
        ? addSource()
        : open.get(random.nextInt(open.size()));
  }

  /** An edge's rows with {@code ts} as their event time. */
  Edge withWatermark(Edge edge) {
    return edge.traits().hasWatermark() ? edge : add(EventTimeMark.draw(random, edge));
  }

  private List<Edge> appending() {
    return edges.stream().filter(edge -> edge.step().mode() == OutputMode.APPEND).toList();
  }

  private Edge addSource() {
    return add(FileSequence.draw(random, "in" + sources++, mostFilesAChild, mostRowsAFile));
  }

  private Edge add(Step step) {
    Edge edge = new Edge("e" + edges.size(), step);
    edges.add(edge);
    return edge;
  }
}
