package dev.segue.expressions.aggregate;

import dev.segue.expressions.AggregateFunction;
import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.NamedExpression;
import dev.segue.expressions.kernel.Comparators;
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
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of an aggregate, with its arguments' types checked and its accumulator chosen. */
final class AggregateCall {
  private static final int SUM_EXTRA_DIGITS = 10;
  private static final int MEAN_EXTRA_PLACES = 4;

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

  /** An accumulator's kind, and the type of its result. */
  private record Choice(DataType type, Supplier<Accumulator> factory, String detail) {
    Choice(DataType type, Supplier<Accumulator> factory) {
      this(type, factory, "");
    }
  }

  private final AggregateFunction function;
  private final Call call;
  private final ExpressionCompiler compiler;
  private final List<Expression> arguments = new ArrayList<>();
  private final List<DataType> types = new ArrayList<>();
  private final Choice choice;

  AggregateCall(
      AggregateFunction function, Call written, StructType input, ExpressionCompiler compiler) {
    this.function = function;
    this.compiler = compiler;
    Call named =
        new Call(
            function.name().toLowerCase(Locale.ROOT),
            written.arguments(),
            written.distinct(),
            written.filter());
    call =
        (Call)
            named.transform(
                node ->
                    node instanceof ColumnReference column && input.find(column.name()) >= 0
                        ? new ColumnReference(input.name(input.find(column.name())))
                        : node);
    boolean countsRows = Stars.countsRows(call);
    if (!countsRows) {
      for (NamedExpression argument : compiler.expand(call.arguments())) {
        arguments.add(argument.value());
        types.add(compiler.compile(argument.value()).type());
      }
    }
    if (call.filter() != null) {
      compiler.compileCondition(call.filter());
    }
    choice = countsRows ? new Choice(Primitive.BIGINT, Count::ofValues) : choose();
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
    boolean storesValues = isDistinct() || function != AggregateFunction.COUNT;
    List<String> stored =
        storesValues
            ? types.stream().map(type -> widest(type).toString()).toList()
            : List.of("count");
    return text + ": " + String.join(", ", stored) + choice.detail();
  }

  Accumulator newAccumulator() {
    return isDistinct() ? new Distinct(types, choice.factory()) : choice.factory().get();
  }

  Inputs compileInputs(ExpressionCompiler own) {
    return new Inputs(
        arguments.stream().map(own::compile).toList(),
        call.filter() == null ? null : own.compileCondition(call.filter()));
  }

  private boolean isDistinct() {
    return call.distinct() || function == AggregateFunction.COLLECT_SET;
  }

  private Choice choose() {
    return switch (function) {
      case COUNT -> {
        takes(1, Integer.MAX_VALUE);
        yield new Choice(Primitive.BIGINT, Count::ofValues);
      }
      case COUNT_IF -> {
        takeOnly(Primitive.BOOLEAN);
        yield new Choice(Primitive.BIGINT, Count::ofTruths);
      }
      case SUM -> total(Total.SUM);
      case AVG -> total(Total.MEAN);
      case MIN -> extreme(Direction.LEAST);
      case MAX -> extreme(Direction.GREATEST);
      case BOOL_AND, BOOL_OR -> {
        takeOnly(Primitive.BOOLEAN);
        yield extreme(
            function == AggregateFunction.BOOL_AND ? Direction.LEAST : Direction.GREATEST);
      }
      case MIN_BY, MAX_BY -> {
        takes(2, 2);
        Comparators.of(types.get(1));
        yield new Choice(
            types.get(0),
            () ->
                new RankedValue(
                    types.get(0),
                    function == AggregateFunction.MIN_BY ? Direction.LEAST : Direction.GREATEST));
      }
      case FIRST, LAST -> edge();
      case STDDEV, STDDEV_POP, VARIANCE, VAR_POP -> {
        takeOnly(Primitive.DOUBLE);
        yield new Choice(Primitive.DOUBLE, () -> new Moments(function));
      }
      case COLLECT_LIST, COLLECT_SET -> {
        takes(1, 1);
        yield new Choice(
            new ArrayType(types.get(0)), () -> new ValueList(new ArrayType(types.get(0))));
      }
      case APPROX_COUNT_DISTINCT -> {
        int bits =
            option(Primitive.DOUBLE) instanceof Double error
                ? DistinctSketch.indexBitsFor(error)
                : DistinctSketch.DEFAULT_INDEX_BITS;
        yield new Choice(
            Primitive.BIGINT, () -> new DistinctSketch(bits), " in " + (1 << bits) + " registers");
      }
      case MIN_OF_MAX -> {
        takes(2, 2);
        Comparators.of(types.get(0));
        yield new Choice(types.get(0), () -> PartitionMaxima.least(types.get(0)));
      }
      case NEXT_OFFSETS -> {
        takeOnly(Primitive.STRING, Primitive.BIGINT, Primitive.BIGINT);
        yield new Choice(Primitive.STRING, PartitionMaxima::nextOffsets);
      }
    };
  }

  private Choice total(Total total) {
    takes(1, 1);
    DataType from = types.get(0);
    if (from instanceof DecimalType decimal) {
      int places = total == Total.SUM ? 0 : MEAN_EXTRA_PLACES;
      int digits = decimal.precision() + (total == Total.SUM ? SUM_EXTRA_DIGITS : places);
      DecimalType type =
          new DecimalType(
              Math.min(digits, DecimalType.MAX_PRECISION),
              Math.min(decimal.scale() + places, DecimalType.MAX_PRECISION));
      return new Choice(
          type,
          () ->
              decimal.isCompact()
                  ? new LongSum(total, decimal.scale(), type)
                  : new DecimalSum(total, decimal.scale(), type));
    } else if (from instanceof IntervalType interval) {
      DataType type = total == Total.SUM ? interval : interval.withAllFields();
      return new Choice(type, () -> new LongSum(total, 0, type));
    } else if (from.isIntegral()) {
      DataType type = total == Total.SUM ? Primitive.BIGINT : Primitive.DOUBLE;
      return new Choice(type, () -> new LongSum(total, 0, type));
    }
    takeOnly(Primitive.DOUBLE);
    return new Choice(Primitive.DOUBLE, () -> new DoubleSum(total));
  }

  private Choice extreme(Direction direction) {
    takes(1, 1);
    Comparators.of(types.get(0));
    return new Choice(types.get(0), () -> direction.accumulator(types.get(0)));
  }

  private Choice edge() {
    EdgeValue.Nulls nulls =
        Objects.equals(option(Primitive.BOOLEAN), true)
            ? EdgeValue.Nulls.IGNORE
            : EdgeValue.Nulls.KEEP;
    Direction direction =
        function == AggregateFunction.FIRST ? Direction.LEAST : Direction.GREATEST;
    return new Choice(
        types.get(0),
        () -> new EdgeValue(types.get(0), direction, nulls),
        nulls == EdgeValue.Nulls.IGNORE ? " without nulls" : "");
  }

  /** Takes away the optional second argument, a constant, and gives its value. */
  private @Nullable Object option(DataType type) {
    takes(1, 2);
    if (arguments.size() == 1) {
      return null;
    }
    convert(1, type);
    Expression option = arguments.remove(1);
    types.remove(1);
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

  private void takes(int least, int most) {
    if (arguments.size() < least || arguments.size() > most) {
      throw error(
          "`"
              + call.name()
              + "` does not take "
              + arguments.size()
              + " arguments. Write "
              + function.signature()
              + ".");
    }
  }

  private void takeOnly(DataType... wanted) {
    takes(wanted.length, wanted.length);
    for (int i = 0; i < wanted.length; i++) {
      convert(i, wanted[i]);
    }
  }

  private void convert(int index, DataType wanted) {
    DataType found = types.get(index);
    if (found.equals(wanted)) {
      return;
    }
    if (found != Primitive.VOID
        && found != Primitive.STRING
        && !(found.isNumeric() && wanted.isNumeric())) {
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

  private SegueException error(String problem) {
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
