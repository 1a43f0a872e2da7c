package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.job.Job;
import dev.segue.job.StreamPlan;
import dev.segue.planner.context.Catalog;
import dev.segue.planner.jobfile.StreamLoader;
import dev.segue.planner.sql.SelectBlock;
import dev.segue.planner.sql.SqlStreams;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.OtherInput;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/**
 * A job's streams in a regular form, made without reading anything, so that the checkpoint can be
 * fitted to it first. Every source and child has a name, and every source is in a sequence. A named
 * stream that is a sequence's child stands in its place.
 *
 * <p>Outside sequences, a stream's name is the owner of its steps, or empty for the enclosing
 * owner.
 */
public final class Outline {
  private static final String FIRST = "#1";

  private final Job job;
  private final Catalog catalog;
  private final Map<String, Node> tables;
  private final SqlStreams queries;
  private final NamedParts<StreamPlan, StreamPlan> named;
  private final Set<String> usedAsChildren = new HashSet<>();
  private final Set<String> names = new HashSet<>();
  private final List<Sequence> sequences = new ArrayList<>();
  private final IdentityHashMap<StreamPlan.Input, Integer> indexes = new IdentityHashMap<>();
  private final Map<String, StreamPlan> outputs = new LinkedHashMap<>();

  /**
   * A sequence's children, with nested sequences flattened.
   *
   * @param removable whether it is a named member of a union, which a later run may leave out
   */
  public record Sequence(List<Child> children, boolean removable) {}

  /** A child, with the names of its sources and the text of its exports. */
  public record Child(String name, List<String> sources, Map<String, String> exports) {}

  /** Outlines a job, given the id that the checkpoint knows each of its outputs by. */
  public Outline(Job job, List<String> outputIds, Catalog catalog) {
    this.job = job;
    this.catalog = catalog;
    Map<String, StreamPlan> streams = new LinkedHashMap<>(job.streams());
    tables = new LinkedHashMap<>(job.tables());
    queries = new SqlStreams(streams, tables);
    named = new NamedParts<>("stream", streams);
    for (String id : outputIds) {
      outputs.put(
          id,
          outside(
              job.outputs().get(outputs.size()).from(),
              id.isEmpty() ? FIRST : "#" + id + ":1",
              false));
    }
    job.streams()
        .forEach(
            (name, stream) -> {
              if (!named.resolved().containsKey(name) && !isPositional(name)) {
                throw new SegueException(
                        "no output reads the stream `"
                            + name
                            + "`. Use it, as in `from: {stream: "
                            + name
                            + "}`, or remove it.")
                    .at(stream.location());
              }
            });
  }

  /** The sequences, in the order of their indexes. */
  public List<Sequence> sequences() {
    return sequences;
  }

  /** The ids of the job's outputs, in order. */
  public List<String> outputIds() {
    return List.copyOf(outputs.keySet());
  }

  /** Whether a stream is known by its position alone. */
  public static boolean isPositional(String name) {
    return name.startsWith("#");
  }

  /** Whether a step's other input is written as a stream, and not as a static table. */
  static boolean isStream(Node input) {
    return input instanceof Node.Entries keys
        && StreamLoader.COMPOSITES.stream().anyMatch(key -> keys.get(key) != null);
  }

  Job job() {
    return job;
  }

  /** The job's named tables, and those that its queries define. */
  Map<String, Node> tables() {
    return tables;
  }

  StreamPlan output(String id) {
    return requireNonNull(outputs.get(id));
  }

  StreamPlan stream(String name) {
    return requireNonNull(named.resolved().get(name));
  }

  int indexOf(StreamPlan.FollowedBy sequence) {
    return requireNonNull(indexes.get(sequence));
  }

  private StreamPlan outside(StreamPlan given, String position, boolean inUnion) {
    StreamPlan stream = queries.expand(given);
    refuseExports(stream, "only a child of `followedBy` that has a successor can have an `export`");
    if (stream.input() instanceof StreamPlan.Reference reference) {
      String key = reference.name();
      refuseIf(usedAsChildren.contains(key), stream, key);
      // A stream that the Java API has named for sharing is known by the place of its first use.
      StreamPlan shared =
          named.resolve(
              key,
              stream.location(),
              (name, written) -> outside(written, isPositional(name) ? position : name, inUnion));
      String owner =
          requireNonNullElse(
              stream.name(), isPositional(key) ? requireNonNull(shared.name()) : "{" + key + "}");
      return withOtherInputs(stream, position)
          .withName(!inUnion ? "" : owner.isEmpty() ? position : owner);
    }
    String owner = inUnion ? requireNonNullElse(stream.name(), position) : "";
    if (stream.input() instanceof StreamPlan.Union union) {
      String name = nameOf(stream, position);
      List<StreamPlan> members = new ArrayList<>();
      union
          .members()
          .forEach(member -> members.add(outside(member, name + "." + (members.size() + 1), true)));
      return withOtherInputs(stream.withInput(union.withMembers(members)), name).withName(owner);
    }
    return sequence(stream, position, inUnion).withName(owner);
  }

  private StreamPlan sequence(StreamPlan written, String position, boolean inUnion) {
    List<Child> children = new ArrayList<>();
    StreamPlan stream = inPhases(written, position, 1);
    boolean isPlain = !(stream.input() instanceof StreamPlan.FollowedBy);
    StreamPlan regular =
        inside(
            isPlain ? StreamPlan.of(new StreamPlan.FollowedBy(List.of(stream), false)) : stream,
            position,
            children);
    Child last = children.get(children.size() - 1);
    if (!last.exports().isEmpty()) {
      throw new SegueException(
              "`" + last.name() + "` is the final child, so nothing could use its `export`")
          .at(stream.location());
    }
    int index = sequences.size();
    sequences.add(
        new Sequence(
            children,
            inUnion
                && (stream.name() != null
                    || children.stream().noneMatch(child -> isPositional(child.name())))));
    if (isPlain) {
      StreamPlan only = ((StreamPlan.FollowedBy) regular.input()).children().get(0);
      regular =
          regular.withInput(
              new StreamPlan.FollowedBy(List.of(withOtherInputs(only, position)), false));
    }
    indexes.put(regular.input(), index);
    return withOtherInputs(regular, position);
  }

  /**
   * A stream whose steps have the streams that they take as other inputs attached, in regular form.
   */
  private StreamPlan withOtherInputs(StreamPlan stream, String position) {
    List<Component> steps = new ArrayList<>();
    AtomicInteger others = new AtomicInteger();
    UnaryOperator<StreamPlan> regular =
        other -> outside(other, position + "+" + others.incrementAndGet(), false);
    for (Component step : stream.steps()) {
      steps.add(
          SelectBlock.in(step)
              .map(block -> block.withStreams(regular))
              .or(
                  () ->
                      catalog
                          .otherInput(step)
                          .flatMap(this::streamIn)
                          .map(regular)
                          .map(
                              other ->
                                  new Component(
                                      step.name(),
                                      ((Node.Entries) step.properties())
                                          .with(
                                              OtherInput.KEY,
                                              new Node.Attached(other, step.location())))))
              .orElse(step));
    }
    return stream.withSteps(steps);
  }

  private Optional<StreamPlan> streamIn(Node input) {
    if (input instanceof Node.Attached attached && attached.value() instanceof StreamPlan stream) {
      return Optional.of(stream);
    }
    return isStream(input)
        ? Optional.of(new StreamLoader(catalog.sourceNames()).load(input))
        : Optional.empty();
  }

  /** A first child has its sequence's position, so that a plain stream may gain a successor. */
  private StreamPlan inside(StreamPlan written, String position, List<Child> children) {
    int number = children.size() + 1;
    StreamPlan stream = inPhases(inPlace(written), position, number);
    if (stream.input() instanceof StreamPlan.FollowedBy followedBy) {
      refuseExports(stream, "an `export` belongs on one child, not on a sequence");
      List<StreamPlan> regular = new ArrayList<>();
      followedBy.children().forEach(child -> regular.add(inside(child, position, children)));
      return ChildWatermarks.hoist(stream, regular, followedBy.allowMissingColumns());
    }
    List<String> sources = new ArrayList<>();
    StreamPlan child = child(stream, positionOf(position, number), sources);
    Map<String, String> exports = new LinkedHashMap<>();
    try {
      stream
          .exports()
          .entries()
          .forEach(
              (name, value) ->
                  exports.put(
                      name, ExpressionPrinter.print(NodeReader.read(value, Expression.class))));
    } catch (SegueException e) {
      throw e.within("export");
    }
    children.add(new Child(requireNonNull(child.name()), sources, exports));
    return child;
  }

  private static String positionOf(String sequence, int child) {
    return child == 1 ? sequence : sequence.equals(FIRST) ? "#" + child : sequence + ">" + child;
  }

  /**
   * A stream whose source stands for several, as their sequence. Its name or position goes before
   * theirs.
   */
  private StreamPlan inPhases(StreamPlan stream, String sequence, int child) {
    if (!(stream.input() instanceof StreamPlan.Read read)) {
      return stream;
    }
    String owner = requireNonNullElse(stream.name(), positionOf(sequence, child));
    List<StreamPlan> phases = new ArrayList<>();
    catalog
        .phases(read.source().name())
        .forEach(
            (kind, phase) ->
                phases.add(
                    new StreamPlan(
                        new StreamPlan.Read(new Component(kind, read.source().properties())),
                        owner.equals(FIRST) ? phase.name() : owner + "." + phase.name(),
                        List.of(),
                        Node.Entries.EMPTY,
                        stream.location())));
    return phases.isEmpty() ? stream : stream.withInput(new StreamPlan.FollowedBy(phases, false));
  }

  private StreamPlan child(StreamPlan stream, String position, List<String> sources) {
    String name = nameOf(stream, position);
    if (stream.input() instanceof StreamPlan.Read) {
      sources.add(name);
      return stream.withName(name);
    }
    if (!(stream.input() instanceof StreamPlan.Union union)) {
      throw new SegueException(
              "a union inside a sequence holds plain streams only. Put the union outside the sequences.")
          .at(stream.location());
    }
    List<StreamPlan> members = new ArrayList<>();
    for (StreamPlan written : union.members()) {
      StreamPlan member = inPhases(inPlace(written), name, 1);
      refuseExports(
          member,
          "an `export` belongs on the child, which is the union, not on one of its members");
      members.add(child(member, name + "." + (members.size() + 1), sources));
    }
    return stream.withInput(union.withMembers(members)).withName(name);
  }

  /** A part of a sequence, with the stream that it refers to written out. */
  private StreamPlan inPlace(StreamPlan given) {
    StreamPlan stream = queries.expand(given);
    if (!(stream.input() instanceof StreamPlan.Reference reference)) {
      return stream;
    }
    String key = reference.name();
    refuseIf(named.resolved().containsKey(key), stream, key);
    StreamPlan target = named.resolve(key, stream.location(), (name, written) -> inPlace(written));
    usedAsChildren.add(key);
    Map<String, Node> exports = new LinkedHashMap<>(target.exports().entries());
    exports.putAll(stream.exports().entries());
    Location exportsAt =
        (stream.exports().entries().isEmpty() ? target : stream).exports().location();
    return new StreamPlan(
            target.input(),
            requireNonNullElse(stream.name(), requireNonNullElse(target.name(), key)),
            target.steps(),
            new Node.Entries(exports, exportsAt),
            target.location())
        .then(stream.steps());
  }

  private static void refuseIf(boolean isUsedTwice, StreamPlan stream, String key) {
    if (isUsedTwice) {
      throw new SegueException(
              "the stream `"
                  + key
                  + "` is a child of a sequence, which decides when it is read, so nothing else can use it.")
          .withNote(
              "Name the whole sequence under `streams` and use that, or define the stream twice.")
          .at(stream.location());
    }
  }

  private String nameOf(StreamPlan stream, String position) {
    String name = requireNonNullElse(stream.name(), position);
    if (!names.add(name)) {
      throw new SegueException(
              "two streams are named `"
                  + name
                  + "`. The checkpoint knows a stream by its name, so each needs its own.")
          .at(stream.location());
    }
    return name;
  }

  private static void refuseExports(StreamPlan stream, String reason) {
    if (!stream.exports().entries().isEmpty()) {
      throw new SegueException(reason).at(stream.exports().location()).at(stream.location());
    }
  }
}
