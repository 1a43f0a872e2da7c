package dev.segue.operators.user;

import static java.util.Objects.requireNonNull;

import dev.segue.api.internal.EngineValues;
import dev.segue.api.internal.RowFunction;
import dev.segue.api.internal.RowReader;
import dev.segue.api.internal.UserCode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The steps that run a Java function of a row or a record: {@code map}, {@code flatMap}, {@code
 * groupByKey} and the typed {@code filter}.
 */
public abstract class FunctionStep extends StepDefinition<FunctionStep.Properties> {

  private static final String SUBJECT = "the function";

  /** Its properties. The Java API attaches the function; a job file cannot. */
  public record Properties(
      @Property(value = "The Java function.", shape = Property.Shape.WHOLE) Node function) {}

  private FunctionStep(String name) {
    super(name, Properties.class, "");
  }

  /** {@code map}. */
  public static final class MapStep extends FunctionStep {
    public MapStep() {
      super(RowFunction.MAP);
    }
  }

  /** {@code flatMap}. */
  public static final class FlatMapStep extends FunctionStep {
    public FlatMapStep() {
      super(RowFunction.FLAT_MAP);
    }
  }

  /** {@code filter} with a function. */
  public static final class TypedFilterStep extends FunctionStep {
    public TypedFilterStep() {
      super(RowFunction.FILTER);
    }
  }

  /** {@code groupByKey}, which adds each row's key as a last column. */
  public static final class GroupByKeyStep extends FunctionStep {
    public GroupByKeyStep() {
      super(RowFunction.GROUP_BY_KEY);
    }
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    if (!(properties.function() instanceof Node.Attached attached
        && attached.value() instanceof RowFunction function)) {
      throw new SegueException(
          "this step takes a Java function. In a job file, use `select`, `withColumn`, `filter`, `operator` or `python`.");
    }
    StreamType input = context.input();
    RowReader<?> reader = RowReader.of(input.schema(), function.input());
    List<Expression> reads =
        reader.columnNames().stream().<Expression>map(Expression.ColumnReference::new).toList();
    StructType output = function.output();
    if (this instanceof GroupByKeyStep) {
      return StepPlan.of(
          Lineage.builder()
              .copies(0, input.schema())
              .generated(requireNonNull(output).fields())
              .reads(0, reads)
              .build(),
          () -> new Appending(input, output, reader, function.body()));
    }
    return output == null
        ? StepPlan.of(
            Lineage.unchanged(input.schema(), reads), () -> new Filtering(reader, function.body()))
        : StepPlan.of(
            Lineage.opaque(output), () -> new Mapping(input, output, reader, function.body()));
  }

  /** Adds the one result that a function gives for each row to that row. */
  private static final class Appending extends Operator {
    private final StreamType input;
    private final StructType added;
    private final RowReader<?> reader;
    private final RowFunction.Body body;

    Appending(StreamType input, StructType added, RowReader<?> reader, RowFunction.Body body) {
      this.input = input;
      this.added = added;
      this.reader = reader;
      this.body = body;
    }

    @Override
    public void process(int inputIndex, Batch rows, OperatorContext context) throws IOException {
      StructBuilder results = new StructBuilder(added, rows.size());
      for (int row = 0; row < rows.size(); row++) {
        Object value = reader.read(rows, row);
        UserCode.run(
            SUBJECT,
            () -> body.apply(value, result -> results.appendValue(EngineValues.of(added, result))));
      }
      List<Vector> columns = new ArrayList<>(rows.columns());
      columns.addAll(input.schema().size(), results.buildBatch().columns());
      context.emit(rows.withColumns(columns));
    }
  }

  private static final class Mapping extends Operator {
    private final StreamType input;
    private final StructType output;
    private final RowReader<?> reader;
    private final RowFunction.Body body;

    Mapping(StreamType input, StructType output, RowReader<?> reader, RowFunction.Body body) {
      this.input = input;
      this.output = output;
      this.reader = reader;
      this.body = body;
    }

    @Override
    public void process(int inputIndex, Batch rows, OperatorContext context) throws IOException {
      RowCollector.forEachRow(input, output, rows, context::emit, reader, SUBJECT, body::apply);
    }
  }

  private static final class Filtering extends Operator {
    private final RowReader<?> reader;
    private final RowFunction.Body body;
    private boolean kept;

    Filtering(RowReader<?> reader, RowFunction.Body body) {
      this.reader = reader;
      this.body = body;
    }

    @Override
    public void process(int inputIndex, Batch rows, OperatorContext context) throws IOException {
      Consumer<@Nullable Object> keep = row -> kept = true;
      int[] selected = new int[rows.size()];
      int count = 0;
      for (int row = 0; row < rows.size(); row++) {
        Object value = reader.read(rows, row);
        kept = false;
        UserCode.run(SUBJECT, () -> body.apply(value, keep));
        if (kept) {
          selected[count++] = row;
        }
      }
      if (count > 0) {
        context.emit(rows.select(selected, count));
      }
    }
  }
}
