package dev.segue.execution.pipeline;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.context.ForwardingContext;
import dev.segue.planner.context.PlannerContext;
import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;
import dev.segue.spi.sink.SinkTasks;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Values;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a sink is given, on the coordinator or in a task. */
public final class OutputContext extends ForwardingContext implements SinkContext {
  private final PlannerContext planner;
  private final StreamType rows;
  private final OutputMode mode;
  private volatile @Nullable SinkTasks cluster;

  public OutputContext(PlannerContext planner, StreamType rows, OutputMode mode) {
    super(planner);
    this.planner = planner;
    this.rows = rows;
    this.mode = mode;
  }

  /** Reads a sink's options as the job has them. */
  public <O extends Record> O read(SinkDefinition<O> definition, Node written) {
    Rewritten rewritten =
        ReferenceRewriter.rewrite(
            OptionKeys.respell(definition, written),
            definition.optionsType(),
            Optional.empty(),
            Scope.of(planner.settings().params()));
    return NodeReader.read(rewritten.properties(), definition.optionsType());
  }

  /** Has the sink's later tasks run on a cluster. */
  public void useCluster(SinkTasks tasks) {
    cluster = tasks;
  }

  @Override
  public SinkTasks tasks() {
    SinkTasks tasks = cluster;
    return tasks != null ? tasks : SinkContext.super.tasks();
  }

  @Override
  public StructType schema() {
    return rows.schema();
  }

  @Override
  public Optional<List<Integer>> changeKey() {
    return Optional.ofNullable(rows.changes()).map(Changes::key);
  }

  @Override
  public boolean isAggregated() {
    return rows.aggregated();
  }

  @Override
  public OutputMode outputMode() {
    return rows.changes() == null ? mode : OutputMode.UPDATE;
  }

  @Override
  public Kernel compile(Expression expression) {
    return new ExpressionCompiler(
            rows.schema(), planner.environment(() -> Values.micros(clock().instant())))
        .compile(expression);
  }
}
