package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNullElse;

import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.context.Catalog;
import dev.segue.planner.context.ConfiguredSource;
import dev.segue.planner.context.Fingerprints;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.context.Secrets;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Reshape;
import dev.segue.planner.graph.SourceTrace;
import dev.segue.planner.graph.Summarise;
import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.Slot;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a source's columns: from its options, the checkpoint, an earlier child, or its data. */
final class SourceAnalyzer {
  private final StepPlanner planner;

  private final PlannerContext context;
  private final RestoredSchemas restored;

  /**
   * What a later child may inherit.
   *
   * @param first the child that they come from; null if the checkpoint kept them
   * @param options the first child's parsing options; null for that child itself
   * @param inferred whether the first child inferred their types
   */
  record Inheritance(
      StructType columns,
      @Nullable PlanNode first,
      @Nullable Map<String, String> options,
      boolean inferred) {
    /** The same columns, parsed as by a child's first source if there are no options yet. */
    Inheritance withOptionsOf(PlanNode child) {
      if (options != null) {
        return this;
      }
      PlanNode node = child;
      while (!(node.operation() instanceof Operation.Scan)) {
        node = node.inputs().get(0);
      }
      Operation.Scan scan = node.operation(Operation.Scan.class);
      ConfiguredSource<?> source =
          ConfiguredSource.of(scan.definition(), scan.options().properties());
      return new Inheritance(
          columns,
          first,
          source.parsingOptions(),
          scan.columns().inferred() && passesOnTypes(child));
    }

    /** Whether any type but text comes from the child's source, and not from its steps. */
    private static boolean passesOnTypes(PlanNode child) {
      return child.output().schema().fields().stream()
          .filter(field -> field.type() != Primitive.STRING)
          .flatMap(
              field -> SourceTrace.of(child, new Expression.ColumnReference(field.name())).stream())
          .anyMatch(trace -> trace.expression() instanceof Expression.ColumnReference);
    }
  }

  SourceAnalyzer(StepPlanner planner, RestoredSchemas restored) {
    this.planner = planner;
    this.context = planner.context();
    this.restored = restored;
  }

  /**
   * A source with no steps yet.
   *
   * @param copied the columns to keep a hidden copy of, for an export
   */
  PlanNode analyse(
      String name,
      Component written,
      Scope scope,
      @Nullable Inheritance inheritance,
      Set<String> copied) {
    try {
      SourceDefinition<?> definition = context.catalog().source(written.name());
      Rewritten options =
          ReferenceRewriter.rewrite(
              OptionKeys.respell(definition, written.properties()),
              definition.optionsType(),
              Optional.empty(),
              scope);
      ConfiguredSource<?> source = ConfiguredSource.of(definition, options.properties());
      String fingerprint =
          Fingerprints.of(
              definition.name()
                  + NodeJson.compact(Secrets.mask(options.properties(), definition.optionsType())));
      SourceColumns columns =
          columns(
              source,
              options.unboundKeys(scope.params().keySet()),
              restored.sources().get(name),
              fingerprint,
              inheritance);
      List<Field> metadata =
          source.metadataColumns().fields().stream()
              .filter(field -> columns.schema().find(field.name()) < 0)
              .toList();
      StreamType read =
          StreamType.of(columns.schema())
              .withHidden(new StructType(metadata))
              .withChanges(
                  source
                      .changes(columns)
                      .map(changes -> ChangeTypes.ofSource(changes, columns.schema()))
                      .orElse(null));
      Operation.Scan scan =
          new Operation.Scan(
              name,
              definition,
              withInherited(options, definition, columns),
              columns,
              fingerprint,
              Projection.all(read.all()));
      return withAdditions(planner.node(scan, List.of(), read), columns.unsupported(), copied);
    } catch (SegueException e) {
      throw e.within(Operation.Scan.label(name, Catalog.kindOf(written.name())))
          .at(written.location());
    }
  }

  private static Rewritten withInherited(
      Rewritten options, SourceDefinition<?> definition, SourceColumns columns) {
    if (columns.inheritedOptions().isEmpty()
        || !(options.properties() instanceof Node.Entries own)) {
      return options;
    }
    Node.Entries all = own;
    for (Slot slot : Slot.flattened(definition.optionsType())) {
      String value = columns.inheritedOptions().get(slot.key());
      if (value != null && own.get(slot.key()) == null) {
        all = all.with(slot.key(), Node.verbatim(value, own.location()));
      }
    }
    return new Rewritten(all, options.stateReferences());
  }

  /** The output columns that a child takes, as they are, from {@code key=value} folders. */
  private Set<String> fromFolders(PlanNode child) {
    Set<String> found = new LinkedHashSet<>();
    Map<String, Set<String>> keysBySource = new HashMap<>();
    for (String name : child.output().schema().names()) {
      for (SourceTrace trace : SourceTrace.of(child, new Expression.ColumnReference(name))) {
        if (trace.expression() instanceof Expression.ColumnReference column
            && keysBySource
                .computeIfAbsent(trace.scan().name(), unused -> folderKeys(trace.scan()))
                .contains(column.name())) {
          found.add(name);
        }
      }
    }
    return found;
  }

  private Set<String> folderKeys(Operation.Scan scan) {
    Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    keys.addAll(scan.columns().fromFolders());
    keys.addAll(
        ConfiguredSource.of(scan.definition(), scan.options().properties()).folderKeys(context));
    return keys;
  }

  /**
   * Throws unless a child's own files or folders give the columns that the first child's folders
   * do.
   */
  private void requireOwn(
      Set<String> fromFolders, ConfiguredSource<?> source, Set<String> unbound) {
    if (fromFolders.isEmpty()) {
      return;
    }
    Optional<StructType> own = unbound.isEmpty() ? columnsInFiles(source) : Optional.empty();
    List<String> lacking =
        fromFolders.stream().filter(name -> own.isEmpty() || own.get().find(name) < 0).toList();
    if (!lacking.isEmpty()) {
      throw new SegueException(
              "it would inherit `"
                  + String.join("`, `", lacking)
                  + "`, which the first child takes from its key=value folders. "
                  + (own.isPresent()
                      ? "Its own files lack them, so they would all be null."
                      : "Nothing shows yet that it has them too, so they might all be null."))
          .withNote(
              "Drop them in the first child's steps, or give this child a `schema`, and compute in its steps those that it lacks.");
    }
  }

  /** Empty if the source has no files that tell its columns. */
  private Optional<StructType> columnsInFiles(ConfiguredSource<?> source) {
    try {
      return source.readsFiles(context)
          ? Optional.of(source.columns(context).schema())
          : Optional.empty();
    } catch (UnavailableException e) {
      throw e;
    } catch (SegueException e) {
      return Optional.empty();
    }
  }

  private SourceColumns columns(
      ConfiguredSource<?> source,
      Set<String> unbound,
      RestoredSchemas.@Nullable SourceMemory memory,
      String fingerprint,
      @Nullable Inheritance inheritance) {
    SourceDefinition.SchemaOrigin origin = source.schemaOrigin();
    if (origin == SourceDefinition.SchemaOrigin.OPTIONS) {
      return source.columns(context);
    }
    if (origin == SourceDefinition.SchemaOrigin.INFERENCE && inheritance != null) {
      // Skip the check if an earlier run passed it, since the first child's files may be gone.
      boolean allowedBefore =
          memory != null && memory.columns().schema().equals(inheritance.columns());
      if (inheritance.first() != null && !allowedBefore) {
        requireOwn(fromFolders(inheritance.first()), source, unbound);
      }
      // A source that has begun goes on parsing as it did, even once the first child is removed.
      if (memory != null && (memory.settled() || inheritance.options() == null)) {
        return SourceColumns.inherited(inheritance.columns(), memory.columns().inheritedOptions())
            .withInferred(memory.columns().inferred());
      }
      return SourceColumns.inherited(
              inheritance.columns(), requireNonNullElse(inheritance.options(), Map.of()))
          .withInferred(inheritance.inferred());
    }
    if (memory != null && (memory.settled() || memory.fingerprint().equals(fingerprint))) {
      return memory.columns();
    }
    for (String option : unbound) {
      if (source.locatingOptions().contains(option)) {
        throw new SegueException(
            "`"
                + option
                + "` waits for an export, but the columns must be known before the first batch. Declare them with `schema`.");
      }
    }
    return source.columns(context);
  }

  /**
   * An unsupported column stays in the schema, so that it is an error to pass it on and none to
   * drop it.
   */
  private PlanNode withAdditions(
      PlanNode scan, Map<String, String> unsupported, Set<String> copied) {
    StreamType read = scan.output();
    List<Field> visible = new ArrayList<>(read.schema().fields());
    List<Integer> sources = new ArrayList<>(IntStream.range(0, visible.size()).boxed().toList());
    Map<Integer, String> unreadable = new HashMap<>();
    unsupported.forEach(
        (name, reason) -> {
          unreadable.put(visible.size(), reason);
          visible.add(new Field(name, Primitive.VOID));
          sources.add(-1);
        });
    List<Field> hidden = new ArrayList<>(read.hidden().fields());
    IntStream.range(read.schema().size(), read.all().size()).forEach(sources::add);
    for (String name : copied) {
      int index = read.schema().find(name);
      if (index >= 0) {
        hidden.add(new Field(Summarise.COPY + name, read.schema().type(index)));
        sources.add(index);
      }
    }
    StreamType output =
        StreamType.of(new StructType(visible))
            .withHidden(new StructType(hidden))
            .withChanges(read.changes());
    return output.equals(read)
        ? scan
        : planner.node(
            new Reshape(read.all(), output.all(), sources, unreadable), List.of(scan), output);
  }
}
