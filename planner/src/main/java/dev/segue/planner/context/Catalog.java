package dev.segue.planner.context;

import dev.segue.spi.connector.ConnectorDefinition;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Slot;
import dev.segue.spi.sink.SinkDefinition;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.OtherInput;
import dev.segue.spi.step.StepDefinition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** The steps, sources and sinks that a job may name. */
public record Catalog(
    List<StepDefinition<?>> steps,
    List<SourceDefinition<?>> sources,
    List<SinkDefinition<?>> sinks) {
  /** The definitions that a class loader offers. */
  public static Catalog load(ClassLoader loader) {
    ClassLoader services = new BuiltInServices(loader);
    List<StepDefinition<?>> steps = new ArrayList<>();
    ServiceLoader.load(StepDefinition.class, services).forEach(steps::add);
    List<SourceDefinition<?>> sources = new ArrayList<>();
    ServiceLoader.load(SourceDefinition.class, services).forEach(sources::add);
    List<SinkDefinition<?>> sinks = new ArrayList<>();
    ServiceLoader.load(SinkDefinition.class, services).forEach(sinks::add);
    return new Catalog(steps, sources, sinks);
  }

  public StepDefinition<?> step(String name) {
    return findStep(name)
        .orElseThrow(
            () ->
                Names.unknown(
                    "step",
                    name,
                    Stream.concat(
                            Stream.of("loop", "if"),
                            steps.stream()
                                .filter(step -> !step.meaning().isEmpty())
                                .map(StepDefinition::name))
                        .toList()));
  }

  public Optional<StepDefinition<?>> findStep(String name) {
    return steps.stream().filter(step -> step.name().equals(name)).findFirst();
  }

  /** How a step's second input is written, if it takes one and has one. */
  public Optional<Node> otherInput(Component step) {
    boolean takesOne =
        findStep(step.name())
            .filter(
                definition ->
                    Slot.flattened(definition.propertiesType()).stream()
                        .anyMatch(slot -> slot.type() == OtherInput.class))
            .isPresent();
    return takesOne && step.properties() instanceof Node.Entries keys
        ? Optional.ofNullable(keys.get(OtherInput.KEY))
        : Optional.empty();
  }

  public List<String> sourceNames() {
    return sources.stream().map(SourceDefinition::name).toList();
  }

  /** The phases that a source stands for, each with the name by which {@link #source} finds it. */
  public Map<String, SourceDefinition.Phase> phases(String source) {
    Map<String, SourceDefinition.Phase> phases = new LinkedHashMap<>();
    sources.stream()
        .filter(definition -> definition.name().equalsIgnoreCase(source))
        .limit(1)
        .forEach(
            definition ->
                definition
                    .phases()
                    .forEach(phase -> phases.put(definition.name() + " " + phase.name(), phase)));
    return phases;
  }

  /** A source's name as users write it, without its phase. */
  public static String kindOf(String source) {
    return source.replaceFirst(" .*", "");
  }

  public SourceDefinition<?> source(String name) {
    SourceDefinition.Phase phase = phases(kindOf(name)).get(name);
    if (phase != null) {
      return phase.definition();
    }
    return connector("source", name, sources);
  }

  public SinkDefinition<?> sink(String name) {
    return connector("sink", name, sinks);
  }

  private static <T extends ConnectorDefinition<?>> T connector(
      String kind, String name, List<T> definitions) {
    List<String> known = new ArrayList<>();
    for (T definition : definitions) {
      if (definition.name().equalsIgnoreCase(name)) {
        return definition;
      }
      known.add(definition.name());
    }
    String artifact = BuiltInServices.ARTIFACTS_BY_CONNECTOR.get(name.toLowerCase(Locale.ROOT));
    if (artifact != null) {
      throw new SegueException(
          "the "
              + kind
              + " `"
              + name
              + "` is not on the class path. Add the dependency `dev.segue:"
              + artifact
              + "`.");
    }
    throw Names.unknown(kind, name, known);
  }
}
