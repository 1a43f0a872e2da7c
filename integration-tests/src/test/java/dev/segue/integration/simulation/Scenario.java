package dev.segue.integration.simulation;

import dev.segue.api.Dataset;
import dev.segue.api.MultiOutputWriter;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.integration.simulation.graph.Graph;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A random query: a graph with its input, and a sink for each output.
 *
 * @param finishes whether the last run closes every window
 */
record Scenario(Graph graph, List<Destination> destinations, boolean finishes) {
  static final String CHECKPOINT = "/simulated/checkpoint";
  static final String OUTPUTS = "/simulated/outputs";
  static final String REJECTS = "/simulated/rejects";

  static Scenario draw(Random random, int mostFilesAChild, int mostRowsAFile) {
    Graph graph = Graph.draw(random, mostFilesAChild, mostRowsAFile);
    List<Destination> destinations =
        graph.outputs().stream()
            .map(output -> Destination.draw(random, output, graph.mode(output)))
            .toList();
    return new Scenario(graph, destinations, random.nextBoolean());
  }

  MultiOutputWriter writer(Session session, SimulatedProcess process, Observer observer) {
    MultiOutputWriter query = session.writeStreams();
    Map<String, Dataset<Row>> rows = graph.apply(session);
    for (Destination destination : destinations) {
      String output = destination.output();
      query.output(
          output,
          destination.writer(rows.get(output), process, observer).outputMode(graph.mode(output)));
    }
    return query.option("checkpointLocation", CHECKPOINT).option("rejects", REJECTS);
  }

  @Override
  public String toString() {
    return graph + "\n  " + destinations + (finishes ? ", finished" : "");
  }
}
