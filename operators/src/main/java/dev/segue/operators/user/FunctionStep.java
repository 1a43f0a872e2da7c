package dev.segue.operators.user;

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
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The steps that run a Java function of a row or a record: {@code map}, {@code flatMap} and the
 * typed {@code filter}.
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
    return output == null
        ? StepPlan.of(
            Lineage.unchanged(input.schema(), reads), () -> new Filtering(reader, function.body()))
        : StepPlan.of(
            Lineage.opaque(output), () -> new Mapping(input, output, reader, function.body()));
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
      new RowCollector(input, output, rows, context::emit).run(reader, SUBJECT, body::apply);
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
