package dev.segue.planner.jobfile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.job.Interpolation;
import dev.segue.job.Job;
import dev.segue.job.Output;
import dev.segue.job.Params;
import dev.segue.job.StreamPlan;
import dev.segue.job.Trigger;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Component;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads job files. It checks their structure, and leaves the properties of steps, sources and sinks
 * to the engine.
 */
public final class JobLoader {
  private static final List<String> SETTINGS =
      List.of("name", "checkpoint", "trigger", "outputMode", "rejects", "retryFor");

  private static final List<String> OUTPUT_KEYS = List.of("from", "steps", "to", "outputMode");

  private final StreamLoader streams;
  private final Map<String, String> environment;
  private final Consumer<String> warnings;

  /**
   * What the command line sets in a job's place.
   *
   * @param checkpoint an absolute path
   */
  public record Overrides(
      Map<String, String> params, @Nullable String checkpoint, @Nullable Trigger trigger) {
    public static final Overrides NONE = new Overrides(Map.of(), null, null);
  }

  /** A loader that knows these kinds of source. */
  public JobLoader(
      Collection<String> sources, Map<String, String> environment, Consumer<String> warnings) {
    this.streams = new StreamLoader(sources);
    this.environment = environment;
    this.warnings = warnings;
  }

  /** Reads a job. Errors and locations call the file by the path that is given here. */
  public Job load(Path file, Overrides overrides) {
    Node.Entries root = root(file);
    Node declared = root.get("params");
    Params params =
        Params.resolve(
            declared == null ? Node.Entries.EMPTY : paramsOf(declared), overrides.params());
    Interpolation interpolation = new Interpolation(params.texts(), environment);
    root = overrides.checkpoint() == null ? root : root.without("checkpoint");
    root = overrides.trigger() == null ? root : root.without("trigger");
    JobProperties job = NodeReader.read(withSettings(root, interpolation), JobProperties.class);

    Map<String, StreamPlan> named = new LinkedHashMap<>();
    job.streams()
        .forEach(
            (name, stream) ->
                named.put(
                    requireName("a stream", name, stream),
                    interpolation.stream(streams.load(stream))));
    Map<String, Node> tables = new LinkedHashMap<>();
    job.tables().forEach((name, table) -> tables.put(name, interpolation.table(table)));
    List<Output> outputs = new ArrayList<>();
    outputsOf(job, root)
        .forEach(
            (name, output) ->
                outputs.add(
                    new Output(
                        name,
                        interpolation.stream(
                            streams.load(output.from()).then(StreamLoader.steps(output.steps()))),
                        interpolation.connector(sink(output.to())),
                        output.outputMode())));
    String checkpoint = overrides.checkpoint() == null ? job.checkpoint() : overrides.checkpoint();
    if (checkpoint == null) {
      outputs.forEach(output -> requireConsole(output.to()));
    }
    return new Job(
        requireNonNullElse(job.name(), nameOf(file)),
        requireNonNull(file.toAbsolutePath().normalize().getParent()).toString(),
        params.values(),
        named,
        tables,
        outputs,
        checkpoint,
        overrides.trigger() == null ? triggerOf(job.trigger(), root) : overrides.trigger(),
        job.rejects(),
        job.retryFor(),
        job.hadoop());
  }

  /** A job's outputs by name. One that is written at the top has an empty name. */
  private static Map<String, OutputProperties> outputsOf(JobProperties job, Node.Entries root) {
    Map<String, Node> atTop = new LinkedHashMap<>(root.entries());
    atTop.keySet().retainAll(OUTPUT_KEYS);
    Map<String, OutputProperties> outputs = job.outputs();
    if (outputs == null) {
      return Map.of(
          "", NodeReader.read(new Node.Entries(atTop, root.location()), OutputProperties.class));
    }
    atTop.forEach(
        (key, value) -> {
          throw new SegueException(
                  "a job with `outputs` has no `" + key + "` of its own. Move it into an output.")
              .at(value.location());
        });
    if (outputs.isEmpty()) {
      throw new SegueException("`outputs` is empty. Give at least one, with a `from` and a `to`.")
          .at(requireNonNull(root.get("outputs")).location());
    }
    outputs.forEach((name, output) -> requireName("an output", name, output.from()));
    return outputs;
  }

  private static String requireName(String kind, String name, Node value) {
    if (name.isBlank() || name.startsWith("#")) {
      throw new SegueException(
              "`"
                  + name
                  + "` cannot name "
                  + kind
                  + ". A name is not empty, and does not start with `#`.")
          .at(value.location());
    }
    return name;
  }

  /** The engine has better advice for a misspelt {@code console}. */
  private static void requireConsole(Component sink) {
    if (Names.nearest(sink.name(), List.of("console")).isEmpty()) {
      throw new SegueException(
              "`checkpoint` is required: it is the folder where the query keeps its progress.")
          .withNote(
              "Add a line such as `checkpoint: checkpoint`, or give `--checkpoint DIR`. Only the `console` sink needs none.")
          .at(sink.location());
    }
  }

  private Node.Entries root(Path file) {
    String name = file.toString();
    Node tree = YamlTree.parse(JobText.read(file, name), name, warnings);
    if (tree instanceof Node.Entries root) {
      return root;
    }
    throw new SegueException(
            (tree.isNull() ? "this file is empty" : "this is not a job")
                + ". A job has the keys `from`, `to` and `checkpoint`.")
        .withNote("`segue init PATH` writes one to start from.")
        .at(tree.location());
  }

  private static Node.Entries paramsOf(Node declared) {
    try {
      return NodeReader.read(declared, Node.Entries.class);
    } catch (SegueException e) {
      throw e.within("params");
    }
  }

  /** Fills in the job's own settings, which are fixed before any other variable exists. */
  private static Node.Entries withSettings(Node.Entries root, Interpolation interpolation) {
    Node.Entries filled = root;
    for (String key : SETTINGS) {
      if (root.get(key) instanceof Node.Scalar scalar && scalar.value() instanceof String text) {
        String param = Expression.Variable.nameIn(text);
        String braced = param == null ? text : "${" + param + "}";
        Node.Scalar value =
            (Node.Scalar)
                interpolation.tree(new Node.Scalar(braced, braced, false, scalar.location()));
        if (value.text().isBlank()) {
          throw new SegueException("`" + key + "` is empty. Give it a value, or leave it out.")
              .at(scalar.location());
        }
        filled = filled.with(key, value);
      }
    }
    Node hadoop = root.get("hadoop");
    return hadoop == null ? filled : filled.with("hadoop", interpolation.tree(hadoop));
  }

  private static Component sink(Node node) {
    if (node instanceof Node.Scalar scalar) {
      return new Component(scalar.text(), new Node.Entries(Map.of(), node.location()));
    } else if (node instanceof Node.Entries map && map.entries().size() == 1) {
      Map.Entry<String, Node> only = map.entries().entrySet().iterator().next();
      return new Component(only.getKey(), only.getValue());
    }
    String found =
        node instanceof Node.Entries map && !map.entries().isEmpty()
            ? " This has `" + String.join("`, `", map.entries().keySet()) + "`."
            : "";
    throw new SegueException(
            "`to` takes one sink, with its options inside it, as in `parquet: {path: out}`."
                + found)
        .at(node.location());
  }

  private static Trigger triggerOf(@Nullable String trigger, Node.Entries root) {
    try {
      return trigger == null ? new Trigger.Automatic() : Trigger.parse(trigger);
    } catch (SegueException e) {
      throw e.within("trigger").at(requireNonNull(root.get("trigger")).location());
    }
  }

  private static String nameOf(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.lastIndexOf('.') > 0 ? name.substring(0, name.lastIndexOf('.')) : name;
  }
}
