package dev.segue.planner.context;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.expression.UserFunction;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.Serializable;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** What steps and connectors may use in one process, for one run. */
public record PlannerContext(
    Settings settings,
    Catalog catalog,
    Storage storage,
    ClassLoader classLoader,
    Clock clock,
    Consumer<String> warnings)
    implements ConnectorContext {
  /**
   * The part that travels to other processes.
   *
   * @param folder where relative paths start
   */
  public record Settings(
      String folder, Map<String, Expression.Literal> params, List<UserFunction> functions)
      implements Serializable {
    public Settings {
      params = new LinkedHashMap<>(params);
      functions = List.copyOf(functions);
    }
  }

  @Override
  public String resolve(String path) {
    return StoragePaths.resolve(settings.folder(), path);
  }

  @Override
  public String display(String path) {
    String prefix = StoragePaths.child(resolve("."), "");
    return path.startsWith(prefix) && path.length() > prefix.length()
        ? path.substring(prefix.length())
        : path;
  }

  @Override
  public void warn(String message) {
    warnings.accept(message);
  }

  /** What expressions need, given the batch's time. */
  public Environment environment(LongSupplier batchTimeMicros) {
    return new Environment(settings.functions(), batchTimeMicros);
  }

  /**
   * Reads a step's properties, which hold values or placeholders, and asks its definition for a
   * plan.
   */
  public StepPlan plan(
      StepRequest request, Node properties, LongSupplier batchTimeMicros, Resources resources) {
    return plan(
        catalog.step(request.name()),
        properties,
        new RequestContext(this, request, environment(batchTimeMicros), resources));
  }

  /** Plans a step to learn about it. Its operators cannot be run. */
  public StepPlan inspect(StepRequest request, Node properties) {
    try (Resources resources = new Resources()) {
      return plan(request, properties, () -> 0, resources);
    }
  }

  private static <P extends Record> StepPlan plan(
      StepDefinition<P> definition, Node properties, StepContext context) {
    return definition.plan(NodeReader.read(properties, definition.propertiesType()), context);
  }

  private static final class RequestContext extends ForwardingContext implements StepContext {
    private final ClassLoader classLoader;
    private final Set<String> params;
    private final StepRequest request;
    private final Environment environment;
    private final Resources resources;

    RequestContext(
        PlannerContext planner, StepRequest request, Environment environment, Resources resources) {
      super(planner);
      this.classLoader = planner.classLoader();
      this.params = planner.settings().params().keySet();
      this.request = request;
      this.environment = environment;
      this.resources = resources;
    }

    @Override
    public List<StreamType> inputs() {
      return request.inputs();
    }

    @Override
    public OutputMode outputMode() {
      return request.mode();
    }

    @Override
    public boolean isUsed(int column) {
      return !request.unused().get(column);
    }

    @Override
    public boolean isUsed(int column, String field) {
      return !request.unusedFields().getOrDefault(column, Set.of()).contains(field);
    }

    @Override
    public boolean needsEveryVersion() {
      return request.everyVersion();
    }

    @Override
    public Optional<StateLayout> storedLayout() {
      return Optional.ofNullable(request.stored());
    }

    @Override
    public boolean isParam(String variable) {
      return params.contains(variable);
    }

    @Override
    public Kernel compile(Expression expression, StreamType columns) {
      return new ExpressionCompiler(columns.schema(), columns.hidden(), environment)
          .compile(expression);
    }

    @Override
    public Environment environment() {
      return environment;
    }

    @Override
    public ClassLoader classLoader() {
      return classLoader;
    }

    @Override
    public Resources resources() {
      return resources;
    }
  }
}
