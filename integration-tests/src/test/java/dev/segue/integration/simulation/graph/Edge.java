package dev.segue.integration.simulation.graph;

/** The rows that one step gives. Equal steps that were drawn twice give two edges. */
final class Edge {
  private final String name;
  private final Step step;
  private final Traits traits;

  Edge(String name, Step step) {
    this.name = name;
    this.step = step;
    this.traits = step.traits();
  }

  Step step() {
    return step;
  }

  Traits traits() {
    return traits;
  }

  @Override
  public String toString() {
    return name;
  }
}
