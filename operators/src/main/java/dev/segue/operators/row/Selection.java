package dev.segue.operators.row;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.NamedExpression;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.RowEffect;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects output columns that each follow from the same input row, with at most one generator. */
final class Selection {
  private final StepContext context;
  private final StreamType input;
  private final StructType inputColumns;
  private final Lineage.Builder lineage = Lineage.builder();

  /** What gives each column, but for those of the explosion. */
  private final List<Function<Batch, Vector>> columns = new ArrayList<>();

  /**
   * Those of them that draw random values, by position. Each of an explosion's rows draws its own.
   */
  private final Map<Integer, Kernel> draws = new HashMap<>();

  /** The input's columns that the draws read. */
  private final BitSet drawnFrom = new BitSet();

  private @Nullable Explosion explosion;
  private int explosionPosition;

  /** The positions of the computed columns whose values may have any size. */
  private final List<Integer> unbounded = new ArrayList<>();

  Selection(StepContext context) {
    this.context = context;
    input = context.input();
    inputColumns = input.all();
  }

  /** The input's columns, with some computed anew. */
  static Selection replacing(Map<Integer, Expression> values, StepContext context) {
    Selection selection = new Selection(context);
    StructType schema = context.input().schema();
    for (int column = 0; column < schema.size(); column++) {
      Expression value = values.get(column);
      if (value == null) {
        selection.copy(column);
      } else {
        selection.compute(new NamedExpression(schema.name(column), value));
      }
    }
    return selection;
  }

  void copy(int column) {
    add(inputColumns.fields().get(column), column);
  }

  void copy(int column, String name) {
    add(new Field(name, inputColumns.type(column)), column);
  }

  void compute(NamedExpression item) {
    if (Explosion.isCalledBy(item.value())) {
      explode(item);
      return;
    }
    if (item.value() instanceof Expression.Alias alias) {
      throw new SegueException(
          "only a generator, such as `explode` of a map, takes several names, but found "
              + alias.names());
    }
    if (item.value() instanceof Expression.ColumnReference column
        && inputColumns.find(column.name()) >= 0) {
      copy(inputColumns.find(column.name()), item.name());
      return;
    }
    int position = lineage.size();
    Kernel kernel =
        ExpressionCompiler.over(context)
            .compile(item.value(), field -> context.isUsed(position, field));
    if (context.isUsed(position) && Volatility.isRandom(item.value())) {
      draws.put(columns.size(), kernel);
      if (Volatility.isSeeded(item.value())) {
        drawnFrom.set(0, input.schema().size());
      }
      Stars.expand(item.value(), input.schema()).find(Expression.ColumnReference.class).stream()
          .mapToInt(column -> inputColumns.find(column.name()))
          .filter(index -> index >= 0)
          .forEach(drawnFrom::set);
    }
    addComputed(item, kernel.type(), kernel::evaluate);
  }

  /** A column for each field of a struct, which is computed once for all of them. */
  void computeFields(Expression struct) {
    ExpressionCompiler compiler = ExpressionCompiler.over(context);
    List<NamedExpression> fields = compiler.expand(List.of(new Expression.Star(struct)));
    int first = lineage.size();
    List<String> used =
        IntStream.range(0, fields.size())
            .filter(field -> context.isUsed(first + field))
            .mapToObj(field -> fields.get(field).name())
            .toList();
    SharedStruct shared =
        new SharedStruct(compiler.compile(struct, used::contains), used, context.environment());
    for (NamedExpression field : fields) {
      Kernel kernel = shared.compile(field.name());
      addComputed(
          field, kernel.type(), rows -> kernel.evaluate(shared.inputOf(field.name(), rows)));
    }
  }

  private void addComputed(NamedExpression item, DataType type, Function<Batch, Vector> column) {
    if (context.isUsed(lineage.size())
        && (type.isNested() || type == Primitive.STRING || type == Primitive.BINARY)) {
      unbounded.add(columns.size());
    }
    addIfUsed(column);
    lineage.add(new Field(item.name(), type), new Lineage.Computed(item.value()));
  }

  StepPlan plan() {
    if (lineage.size() == 0) {
      throw new SegueException("no column would be left");
    }
    StepPlan plan = StepPlan.of(lineage.build(), Projector::new);
    return plan.withEffect(explosion == null ? new RowEffect.Projects() : new RowEffect.Repeats());
  }

  /** A column is passed on untouched, since it may be the stand-in for one that nothing reads. */
  private void add(Field field, int source) {
    addIfUsed(rows -> rows.column(source));
    lineage.add(field, new Lineage.Copy(0, source));
  }

  private void addIfUsed(Function<Batch, Vector> column) {
    columns.add(context.isUsed(lineage.size()) ? column : rows -> new NullVector(rows.size()));
  }

  private void explode(NamedExpression item) {
    if (explosion != null) {
      throw new SegueException(
          "one step can hold only one `explode` or other generator. Put the other in a step of its own.");
    }
    explosion = new Explosion(item, ExpressionCompiler.over(context));
    explosionPosition = lineage.size();
    lineage.generated(explosion.fields()).reads(0, List.of(explosion.call()));
  }

  private final class Projector extends Operator {
    private final Slicer slicer = new Slicer();

    @Override
    public void process(int inputIndex, Batch rows, OperatorContext out) throws IOException {
      if (explosion != null) {
        explosion.explode(rows, new Repeats(out));
      } else if (unbounded.isEmpty()) {
        out.emit(project(rows));
      } else {
        slicer.cut(rows, slice -> emitAndMeasure(project(slice), out));
      }
    }

    @Override
    public void finish(OperatorContext out) {
      slicer.reset();
      if (explosion != null) {
        explosion.finish();
      }
    }

    private long emitAndMeasure(Batch projected, OperatorContext out) throws IOException {
      out.emit(projected);
      return unbounded.stream()
          .mapToLong(column -> Vectors.estimateBytes(projected.column(column)))
          .sum();
    }

    private Batch project(Batch rows) {
      List<Vector> values = new ArrayList<>(columns.size() + input.hidden().size());
      for (Function<Batch, Vector> column : columns) {
        values.add(column.apply(rows));
      }
      values.addAll(input.hiddenOf(rows));
      return rows.withColumns(values);
    }
  }

  /**
   * Computes a row's other columns once, before it is repeated. For the draws, the input's columns
   * go along after them.
   */
  private final class Repeats implements Explosion.Consumer {
    private final OperatorContext out;

    Repeats(OperatorContext out) {
      this.out = out;
    }

    @Override
    public Batch prepare(Batch rows) {
      Vector unused = new NullVector(rows.size());
      List<Vector> values = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        values.add(draws.containsKey(i) ? unused : columns.get(i).apply(rows));
      }
      values.addAll(input.hiddenOf(rows));
      for (int i = 0; i < drawnFrom.length(); i++) {
        values.add(drawnFrom.get(i) ? rows.column(i) : unused);
      }
      return rows.withColumns(values);
    }

    @Override
    public void accept(Batch repeated, List<Vector> generated) throws IOException {
      int width = columns.size() + input.hidden().size();
      List<Vector> values = new ArrayList<>(repeated.columns().subList(0, width));
      Batch inputs =
          repeated.withColumns(repeated.columns().subList(width, repeated.columns().size()));
      draws.forEach((position, kernel) -> values.set(position, kernel.evaluate(inputs)));
      values.addAll(explosionPosition, generated);
      out.emit(repeated.withColumns(values));
    }
  }
}
