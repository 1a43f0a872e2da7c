package dev.segue.cli.reference;

import dev.segue.planner.context.Catalog;
import dev.segue.planner.graph.IfProperties;
import dev.segue.planner.graph.LoopProperties;
import dev.segue.spi.connector.ConnectorDefinition;
import dev.segue.spi.option.Slot;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A source, step or sink, as the reference shows it. */
record Definition(String name, String meaning, Class<?> properties) {
  private static final Catalog CATALOG = Catalog.load(Definition.class.getClassLoader());

  /** The order of modules in the manual, whatever the class path's. Each orders its own. */
  private static final List<String> MODULES =
      List.of(
          "sources",
          "sinks",
          "connectors.kafka",
          "connectors.jdbc",
          "connectors.delta",
          "connectors.iceberg");

  static List<Definition> sources() {
    return connectors(CATALOG.sources());
  }

  static List<Definition> sinks() {
    return connectors(CATALOG.sinks());
  }

  static List<Definition> steps() {
    return Stream.concat(
            CATALOG.steps().stream()
                .filter(step -> !step.meaning().isEmpty())
                .map(step -> new Definition(step.name(), step.meaning(), step.propertiesType())),
            Stream.of(
                new Definition(LoopProperties.NAME, LoopProperties.MEANING, LoopProperties.class),
                new Definition(IfProperties.NAME, IfProperties.MEANING, IfProperties.class)))
        .toList();
  }

  /** The slots of a record that a job file can set: those with a description. */
  static List<Slot> slots(Class<?> record) {
    return Slot.flattened(record).stream().filter(slot -> !slot.meaning().isEmpty()).toList();
  }

  private static List<Definition> connectors(List<? extends ConnectorDefinition<?>> connectors) {
    return connectors.stream()
        .filter(
            connector -> !Set.of("memory", "foreachBatch", "batchRows").contains(connector.name()))
        .sorted(Comparator.comparingInt(Definition::moduleOf))
        .map(connector -> new Definition(connector.name(), "", connector.optionsType()))
        .toList();
  }

  private static int moduleOf(ConnectorDefinition<?> connector) {
    String name = connector.getClass().getName();
    return IntStream.range(0, MODULES.size())
        .filter(i -> name.startsWith("dev.segue." + MODULES.get(i) + "."))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("MODULES lacks the module of " + name));
  }
}
