package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNullElse;

import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.context.ConfiguredSource;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Reshape;
import dev.segue.planner.sql.TableUnion;
import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.StreamType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Analyses static tables: a source that is read whole, or another table, and steps without state.
 */
final class TableAnalyzer {
  private static final String REFERENCE = "table";

  private final StepAnalyzer steps;
  private final StepPlanner planner;
  private final PlannerContext context;
  private final Scope params;
  private final NamedParts<Node, PlanNode> named;

  /** A table's keys, besides its source. */
  private record Keys(
      @Nullable String name,
      @Nullable Node steps,
      @Nullable Node refreshEvery,
      @Property(value = "Its source.", shape = Property.Shape.REST) Node.Entries source) {}

  private record Refresh(@Nullable Duration refreshEvery) {}

  TableAnalyzer(StepAnalyzer steps, StepPlanner planner, Map<String, Node> tables) {
    this.steps = steps;
    this.planner = planner;
    context = planner.context();
    params = Scope.of(context.settings().params());
    named = new NamedParts<>("table", tables);
  }

  PlanNode analyse(Node written, Placement placement) {
    return analyse(written, null, placement);
  }

  private PlanNode analyse(Node written, @Nullable String name, Placement placement) {
    Keys keys = NodeReader.read(written, Keys.class);
    if (keys.source().entries().size() != 1) {
      throw new SegueException(
              "a static table is one source of files, such as {csv: {path: countries.csv}}, and may have `steps`")
          .at(written.location());
    }
    Map.Entry<String, Node> source = keys.source().entries().entrySet().iterator().next();
    Node options = source.getValue();
    PlanNode input =
        source.getKey().equals(REFERENCE)
            ? referenced(options, placement)
            : scan(source.getKey(), options);
    PlanNode table =
        steps.analyse(
            Component.listOf(requireNonNullElse(keys.steps(), Node.scalar(null))),
            input,
            params,
            placement.inside("a static table"));
    ChangeTypes.requirePlain(table.output());
    Duration refreshEvery = refreshEvery(keys, written.location());
    return name == null && refreshEvery == null
        ? table
        : planner.after(
            table, new Operation.Named(requireNonNullElse(name, source.getKey()), refreshEvery));
  }

  private PlanNode referenced(Node reference, Placement placement) {
    if (reference instanceof Node.Attached attached
        && attached.value() instanceof TableUnion union) {
      return steps.unions(params, placement).ofTables(union, reference.location());
    }
    return named.resolve(
        NodeReader.read(reference, String.class),
        reference.location(),
        (key, table) -> analyse(table, key, placement));
  }

  private @Nullable Duration refreshEvery(Keys keys, Location location) {
    Node given = keys.refreshEvery();
    return given == null
        ? null
        : NodeReader.read(
                ReferenceRewriter.rewrite(
                        new Node.Entries(Map.of("refreshEvery", given), location),
                        Refresh.class,
                        Optional.empty(),
                        params)
                    .properties(),
                Refresh.class)
            .refreshEvery();
  }

  private PlanNode scan(String kind, Node written) {
    SourceDefinition<?> definition = context.catalog().source(kind);
    Rewritten options =
        ReferenceRewriter.rewrite(
            OptionKeys.respell(definition, written),
            definition.optionsType(),
            Optional.empty(),
            params);
    ConfiguredSource<?> source = ConfiguredSource.of(definition, options.properties());
    if (!source.hasSnapshot(context)) {
      throw source.hasNoEnd();
    }
    SourceColumns columns = source.columns(context);
    if (source.changes(columns).isPresent()) {
      throw new SegueException(
          "a static table cannot be a change stream. Match with its rows by `asOfJoin`.");
    }
    StreamType rows = StreamType.of(columns.schema()).asBounded();
    PlanNode scan =
        planner.node(new Operation.TableScan(source, options, columns), List.of(), rows);
    // Keep only the table's own columns, since splits may add metadata columns.
    return planner.after(scan, Reshape.byName(rows, rows));
  }
}
