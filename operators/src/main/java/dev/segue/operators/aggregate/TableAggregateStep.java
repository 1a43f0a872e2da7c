package dev.segue.operators.aggregate;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.operators.ordering.PartitionKeys;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.option.Property;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Groups rows that come all at once: a static table, or an aggregate's result in complete mode. It
 * needs no state. SQL writes this step.
 */
public final class TableAggregateStep extends StepDefinition<TableAggregateStep.Properties> {
  public record Properties(
      @Property(value = "The keys.", fixed = true) List<Expression> groupBy,
      @Property("The aggregates, by column name.") Map<String, Expression> compute) {}

  public TableAggregateStep() {
    super("aggregateTable", Properties.class, "");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StreamType input = context.input();
    if (!input.bounded() && !(input.aggregated() && context.outputMode() == OutputMode.COMPLETE)) {
      throw new SegueException("it takes a static table. For a stream, use `aggregate`.");
    }
    ExpressionCompiler compiler = ExpressionCompiler.over(context);
    StructType keys = PartitionKeys.typeOf(properties.groupBy(), compiler);
    List<Expression> calls = List.copyOf(properties.compute().values());
    Aggregation aggregation =
        Aggregation.compile(
            calls, input.schema(), input.hidden(), StructType.EMPTY, context.environment());
    Lineage.Builder lineage =
        Lineage.builder().generated(keys.fields()).reads(0, properties.groupBy()).reads(0, calls);
    for (String name : properties.compute().keySet()) {
      lineage.generated(
          List.of(new Field(name, aggregation.resultTypes().get(lineage.size() - keys.size()))));
    }
    return StepPlan.of(
            lineage.build(),
            () ->
                new Grouper(
                    keys,
                    properties.groupBy().stream().map(compiler::compile).toList(),
                    aggregation))
        .distributed(new Distribution.Single(null));
  }

  private static final class Grouper extends Operator {
    private final StructType keyColumns;
    private final List<Kernel> keys;
    private final Aggregation aggregation;
    private final KeyTable groups = new KeyTable(64);
    private final ByteWriter key = new ByteWriter(64);
    private Accumulators accumulators;

    Grouper(StructType keyColumns, List<Kernel> keys, Aggregation aggregation) {
      this.keyColumns = keyColumns;
      this.keys = keys;
      this.aggregation = aggregation;
      accumulators = aggregation.newAccumulators();
    }

    @Override
    public void process(int input, Batch rows, OperatorContext context) {
      Vector[] values = keys.stream().map(kernel -> kernel.evaluate(rows)).toArray(Vector[]::new);
      accumulators.check(rows);
      int[] groupOfRow = new int[rows.size()];
      for (int row = 0; row < groupOfRow.length; row++) {
        key.resize(0);
        ValueCodec.writeKey(values, row, key);
        groupOfRow[row] = groups.add(key);
      }
      accumulators.add(rows, groupOfRow, groups.size());
    }

    @Override
    public void finish(OperatorContext context) throws IOException {
      if (keys.isEmpty() && groups.size() == 0) {
        // With no keys there is one group, even of no rows.
        key.resize(0);
        groups.add(key);
      }
      int count = groups.size();
      for (int first = 0; first < count; first += Batch.ROWS) {
        int[] part = Vectors.range(first, Math.min(count, first + Batch.ROWS));
        StructBuilder known = new StructBuilder(keyColumns, part.length);
        for (int group : part) {
          ValueCodec.readRow(
              new ByteReader(groups.data(), groups.start(group), groups.length(group)), known);
        }
        List<Vector> columns = new ArrayList<>(known.buildBatch().columns());
        columns.addAll(accumulators.finish(part, part.length, new Batch(List.of(), part.length)));
        context.emit(new Batch(columns, part.length));
      }
      groups.clear();
      accumulators = aggregation.newAccumulators();
    }
  }
}
