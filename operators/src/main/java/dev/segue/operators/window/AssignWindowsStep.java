package dev.segue.operators.window;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Gives a row once for each of its windows, with that window as a new column. A row with no time
 * has a null one. A step that has a call of {@code window} as a column writes this one before
 * itself.
 */
public final class AssignWindowsStep extends StepDefinition<AssignWindowsStep.Properties> {
  private static final String NAME = "assignWindows";

  public record Properties(
      @Property(value = "A call of `window`.", fixed = true) Expression window,
      @Property("The new column.") ColumnName as) {}

  public AssignWindowsStep() {
    super(NAME, Properties.class, "");
  }

  /** The column that an item asks for, if it is a call of {@code window} with or without a name. */
  public static Optional<Properties> askedBy(Expression item) {
    Expression value = item instanceof Expression.Alias alias ? alias.value() : item;
    return value instanceof Expression.Call call && call.name().equals("window")
        ? Optional.of(
            new Properties(
                call,
                new ColumnName(
                    item instanceof Expression.Alias alias ? alias.names().get(0) : call.name())))
        : Optional.empty();
  }

  /** This step, for a job's list of steps. */
  public static Component of(Properties column, Location where) {
    return new Component(
        NAME,
        new Node.Entries(
            Map.of(
                "window",
                new Node.Attached(column.window(), where),
                "as",
                Node.verbatim(column.as().name(), where)),
            where));
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StreamType input = context.input();
    ExpressionCompiler compiler = ExpressionCompiler.over(context);
    if (!(properties.window() instanceof Expression.Call call && call.name().equals("window"))) {
      throw new SegueException("write it as `window(time, size[, slide[, offset]])`");
    }
    Windowing windowing = Windowing.of(call, compiler);
    StructType type = Windowing.typeOver(compiler.compile(windowing.time()).type());
    Lineage columns =
        Lineage.builder()
            .copies(0, input.schema())
            .generated(List.of(new Field(properties.as().name(), type)))
            .reads(0, List.of(windowing.time()))
            .build();
    StepPlan plan =
        StepPlan.of(columns, () -> new Assignment(input, type, windowing.newAssigner(compiler)));
    return context.input().isEventTime(call.arguments().get(0))
        ? plan.withEffect(
            new RowEffect.AddsWindow(
                input.schema().size(),
                Duration.of(((FixedWindows) windowing).size(), ChronoUnit.MICROS)))
        : plan;
  }

  private static final class Assignment extends Operator {
    private final StreamType input;
    private final StructType type;
    private final Windowing.Assigner assigner;

    Assignment(StreamType input, StructType type, Windowing.Assigner assigner) {
      this.input = input;
      this.type = type;
      this.assigner = assigner;
    }

    @Override
    public void process(int inputIndex, Batch rows, OperatorContext context) throws IOException {
      Placed placed = new Placed(rows, context);
      assigner.assign(rows, placed);
      placed.passOverTo(rows.size());
      placed.flush();
    }

    /** One batch's rows, as they get their windows. */
    private final class Placed implements Windowing.Placements {
      private final Batch rows;
      private final OperatorContext context;
      private final StructBuilder windows = new StructBuilder(type, Batch.ROWS);
      private int[] sources = new int[Batch.ROWS];
      private int nextRow;

      Placed(Batch rows, OperatorContext context) {
        this.rows = rows;
        this.context = context;
      }

      @Override
      public void place(int row, long start, long end) throws IOException {
        passOverTo(row);
        ((LongBuilder) windows.field(0)).append(start);
        ((LongBuilder) windows.field(1)).append(end);
        windows.endRow();
        added(row);
      }

      void passOverTo(int row) throws IOException {
        while (nextRow < row) {
          windows.appendNull();
          added(nextRow);
        }
      }

      void flush() throws IOException {
        Batch repeated = rows.select(sources, windows.size());
        List<Vector> columns = new ArrayList<>(repeated.columns());
        columns.add(input.schema().size(), windows.build());
        context.emit(repeated.withColumns(columns));
      }

      private void added(int row) throws IOException {
        nextRow = row + 1;
        sources[windows.size() - 1] = row;
        if (windows.size() == Batch.ROWS) {
          flush();
          sources = new int[Batch.ROWS];
        }
      }
    }
  }
}
