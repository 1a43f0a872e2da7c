package dev.segue.expressions.aggregate;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.NamedExpression;
import dev.segue.expressions.accumulator.Accumulator;
import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.accumulator.AggregateSite;
import dev.segue.expressions.accumulator.Distinct;
import dev.segue.expressions.cast.Coercion;
import dev.segue.expressions.kernel.Kernels;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Call;
import dev.segue.spi.expression.Expression.Cast;
import dev.segue.spi.expression.Expression.ColumnReference;
import dev.segue.spi.expression.Expression.Member;
import dev.segue.spi.expression.Expression.Variable;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One call of an aggregate, with its arguments' types checked and its accumulator chosen. */
final class AggregateCall implements AggregateSite {

  /** The kernels that feed an accumulator. */
  record Inputs(List<Kernel> arguments, @Nullable Kernel filter) {
    void feed(Batch rows, int[] groups, BiConsumer<Batch, int[]> accumulator) {
      Batch kept = rows;
      int[] keptGroups = groups;
      if (filter != null) {
        int[] selected = new int[rows.size()];
        int count = Kernels.selectTrue(filter.evaluate(rows), selected);
        kept = rows.select(selected, count);
        keptGroups = new int[count];
        for (int i = 0; i < count; i++) {
          keptGroups[i] = groups[selected[i]];
        }
      }
      List<Vector> values = new ArrayList<>(arguments.size());
      for (Kernel argument : arguments) {
        values.add(argument.evaluate(kept));
      }
      accumulator.accept(new Batch(values, kept.size(), null, kept.kinds()), keptGroups);
    }
  }

  private final AggregateFunction function;
  private final Call call;
  private final ExpressionCompiler compiler;
  private final List<Expression> arguments = new ArrayList<>();
  private final List<DataType> types = new ArrayList<>();
  private final List<Expression.Ordering> order = new ArrayList<>();
  private final AggregateFunction.Choice choice;

  AggregateCall(
      AggregateFunction function, Call written, StructType input, ExpressionCompiler compiler) {
    this.function = function;
    this.compiler = compiler;
    Call named =
        new Call(function.name(), written.arguments(), written.distinct(), written.filter());
    call =
        (Call)
            named.transform(
                node ->
                    node instanceof ColumnReference column && input.find(column.name()) >= 0
                        ? new ColumnReference(input.name(input.find(column.name())))
                        : node);
    List<Expression> plain = new ArrayList<>();
    for (Expression argument : countsRows() ? List.<Expression>of() : call.arguments()) {
      if (argument instanceof Expression.Ordering key) {
        order.add(key);
      } else {
        plain.add(argument);
      }
    }
    replaceArguments(compiler.expand(plain).stream().map(NamedExpression::value).toList());
    if (call.filter() != null) {
      compiler.compileCondition(call.filter());
    }
    choice = function.binding().apply(this);
    if (!order.isEmpty()) {
      throw error("`within group` has no place. Write " + function + ".");
    }
  }

  /** The call in one spelling. */
  String text() {
    return ExpressionPrinter.print(call);
  }

  DataType type() {
    return choice.type();
  }

  /**
   * The call and the types that its state depends on, whatever their letter case and integer width.
   */
  String layout() {
    String text = ExpressionPrinter.print(call.transform(AggregateCall::canonical));
    boolean storesValues = isDistinct() || !function.name().equals("count");
    List<String> stored =
        storesValues
            ? types.stream().map(type -> widest(type).toString()).toList()
            : List.of("count");
    return text + ": " + String.join(", ", stored) + choice.detail();
  }

  Expression.Call call() {
    return call;
  }

  Accumulator newAccumulator() {
    return isDistinct() ? new Distinct(types, choice.factory()) : choice.factory().get();
  }

  Inputs compileInputs(ExpressionCompiler own) {
    return new Inputs(
        arguments.stream().map(own::compile).toList(),
        call.filter() == null ? null : own.compileCondition(call.filter()));
  }

  @Override
  public int size() {
    return arguments.size();
  }

  @Override
  public boolean countsRows() {
    return Stars.countsRows(call);
  }

  @Override
  public boolean isDistinct() {
    return call.distinct();
  }

  @Override
  public DataType type(int index) {
    return types.get(index);
  }

  @Override
  public Expression argument(int index) {
    return arguments.get(index);
  }

  @Override
  public @Nullable Object takeConstant(int index, DataType wanted) {
    if (index >= size()) {
      return null;
    }
    convert(index, wanted);
    Expression option = arguments.remove(index);
    types.remove(index);
    for (Variable variable : option.find(Variable.class)) {
      if (variable.value() == null) {
        throw error(
            "binding `$"
                + variable.name()
                + "` would change the layout of the state. Use a constant or a param.");
      }
    }
    return compiler.evaluateConstant(option).value();
  }

  @Override
  public List<Expression.Ordering> takeOrder() {
    List<Expression.Ordering> taken = List.copyOf(order);
    order.clear();
    return taken;
  }

  @Override
  public void replaceArguments(List<Expression> replacements) {
    arguments.clear();
    arguments.addAll(replacements);
    types.clear();
    arguments.forEach(argument -> types.add(compiler.compile(argument).type()));
  }

  @Override
  public AggregateSite takes(int least, int most) {
    if (size() < least || size() > most) {
      throw error(
          "`" + call.name() + "` does not take " + size() + " arguments. Write " + function + ".");
    }
    return this;
  }

  @Override
  public void takeOnly(DataType... wanted) {
    takes(wanted.length, wanted.length);
    for (int i = 0; i < wanted.length; i++) {
      convert(i, wanted[i]);
    }
  }

  @Override
  public void convert(int index, DataType wanted) {
    DataType found = types.get(index);
    if (found.equals(wanted)) {
      return;
    }
    if (!Coercion.isImplicit(found, wanted)) {
      throw error(
          "argument "
              + (index + 1)
              + " of `"
              + call.name()
              + "` must be "
              + (wanted.isNumeric() ? "a number" : wanted)
              + ", but it is "
              + found);
    }
    arguments.set(index, new Cast(arguments.get(index), wanted, false));
    types.set(index, wanted);
  }

  @Override
  public SegueException error(String problem) {
    return new SegueException("in `" + text() + "`, " + problem);
  }

  private static Expression canonical(Expression node) {
    if (node instanceof ColumnReference column) {
      return new ColumnReference(column.name().toLowerCase(Locale.ROOT));
    } else if (node instanceof Member member) {
      return new Member(member.base(), member.name().toLowerCase(Locale.ROOT));
    }
    return node instanceof Cast cast
        ? new Cast(cast.value(), widest(cast.type()), cast.lenient())
        : node;
  }

  private static DataType widest(DataType type) {
    if (type instanceof ArrayType array) {
      return new ArrayType(widest(array.element()));
    } else if (type instanceof MapType map) {
      return new MapType(widest(map.key()), widest(map.value()));
    } else if (type instanceof StructType struct) {
      return new StructType(
          struct.fields().stream()
              .map(field -> new Field(field.name().toLowerCase(Locale.ROOT), widest(field.type())))
              .toList());
    }
    return type.isIntegral() ? Primitive.BIGINT : type;
  }
}
