package dev.segue.integration.simulation.graph;

import static java.util.Objects.requireNonNull;

import dev.segue.api.Dataset;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.api.Session;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;

/**
 * A random graph with its input files. Each row of an output is a {@code key} and a {@code line}.
 */
public final class Graph {
  private final List<Edge> edges;
  private final Map<String, Edge> outputs = new LinkedHashMap<>();

  /** Each edge comes after its step's inputs. */
  Graph(List<Edge> edges, List<Edge> written) {
    this.edges = edges;
    written.forEach(edge -> outputs.put("out" + outputs.size(), edge));
  }

  public static Graph draw(Random random, int mostFilesAChild, int mostRowsAFile) {
    return new GraphDrawer(random, mostFilesAChild, mostRowsAFile).draw();
  }

  public Set<String> outputs() {
    return outputs.keySet();
  }

  public OutputMode mode(String output) {
    return edgeOf(output).step().mode();
  }

  /** The content of each input file, by its path. */
  public Map<String, byte[]> inputFiles() {
    Map<String, byte[]> files = new LinkedHashMap<>();
    sources().forEach(source -> files.putAll(source.files()));
    return files;
  }

  /** The rows of each output, in the engine. */
  public Map<String, Dataset<Row>> apply(Session session) {
    Datasets datasets = new Datasets(session, edges);
    Map<String, Dataset<Row>> rows = new HashMap<>();
    outputs.forEach(
        (name, edge) ->
            rows.put(name, datasets.of(edge).selectExpr("key", Event.LINE + " as line")));
    return rows;
  }

  /** The least number of batches that read every file. */
  public int batchesWithData() {
    return sources().stream().mapToInt(FileSequence::batches).max().orElseThrow();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n  ");
    edges.forEach(edge -> text.add(edge + " = " + edge.step()));
    return text.add("outputs " + outputs).toString();
  }

  List<Edge> edges() {
    return edges;
  }

  Edge edgeOf(String output) {
    return requireNonNull(outputs.get(output));
  }

  List<FileSequence> sources() {
    return edges.stream()
        .map(Edge::step)
        .filter(FileSequence.class::isInstance)
        .map(FileSequence.class::cast)
        .toList();
  }
}
