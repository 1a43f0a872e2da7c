package dev.segue.operators.aggregate.group;

import static java.util.Objects.requireNonNull;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.NamedExpression;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.operators.window.FixedWindows;
import dev.segue.operators.window.SessionWindows;
import dev.segue.operators.window.WindowSlices;
import dev.segue.operators.window.Windowing;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What {@code groupBy} says, resolved against the input.
 *
 * @param keys the key columns of the output, the window among them
 * @param expressions what gives each of those
 * @param windowKey the window's position among the keys, or {@link #NONE}
 * @param closingKey the position of the key whose time the watermark closes, or {@link #NONE}
 * @param slices what rows are aggregated by, if not by their windows
 */
public record Grouping(
    StructType keys,
    List<Expression> expressions,
    @Nullable Windowing windowing,
    int windowKey,
    int closingKey,
    @Nullable WindowSlices slices) {
  static final int NONE = -1;

  public static Grouping of(List<Expression> groupBy, StepContext context) {
    ExpressionCompiler compiler = ExpressionCompiler.over(context);
    List<Field> keys = new ArrayList<>();
    List<Expression> expressions = new ArrayList<>();
    Windowing windowing = null;
    int windowKey = NONE;
    int closingKey = NONE;
    for (Expression item : groupBy) {
      Expression value = item instanceof Expression.Alias alias ? alias.value() : item;
      if (value instanceof Expression.Call call && Windowing.isWindow(call)) {
        if (windowing != null) {
          throw new SegueException(
              "`groupBy` has two windows, and may have one. Roll windows up in a second `aggregate`.");
        }
        windowing = Windowing.of(call, compiler);
        windowKey = keys.size();
        closingKey = context.input().isEventTime(call.arguments().get(0)) ? windowKey : closingKey;
        keys.add(
            new Field(
                item instanceof Expression.Alias alias ? alias.names().get(0) : call.name(),
                Windowing.typeOver(compiler.compile(windowing.time()).type())));
        expressions.add(call);
        continue;
      }
      requireNoWindow(value);
      for (NamedExpression key : compiler.expand(List.of(item))) {
        closingKey =
            closingKey == NONE && context.input().isEventTime(key.value())
                ? keys.size()
                : closingKey;
        keys.add(new Field(key.name(), groupableType(key, compiler)));
        expressions.add(key.value());
      }
    }
    // Only its own end closes a session. A change may come for a row of any age.
    boolean closes =
        context.outputMode() != OutputMode.COMPLETE
            && context.input().changes() == null
            && (closingKey == windowKey || !(windowing instanceof SessionWindows));
    return new Grouping(
        new StructType(keys), expressions, windowing, windowKey, closes ? closingKey : NONE, null);
  }

  /**
   * This grouping, by slices if its windows slide. State stays in the form that it was first given.
   * A list in order of arrival cannot be put together from slices, and is as large as its rows
   * anyway.
   */
  public Grouping slicedFor(Collection<Expression> compute, StepContext context) {
    if (!(windowing instanceof FixedWindows fixed)
        || fixed.slide() == fixed.size()
        || (closes() && !closesByWindow())) {
      return this;
    }
    boolean isSliced =
        context
            .storedLayout()
            .map(stored -> stored.parts().contains(ValueLayout.BY_SLICES))
            .orElseGet(() -> compute.stream().noneMatch(Grouping::listsInOrder));
    return isSliced
        ? new Grouping(keys, expressions, windowing, windowKey, closingKey, new WindowSlices(fixed))
        : this;
  }

  /** Whether the watermark closes groups, and so makes rows late. */
  public boolean closes() {
    return closingKey != NONE;
  }

  public boolean closesByWindow() {
    return closes() && closingKey == windowKey;
  }

  public boolean hasSessions() {
    return windowing instanceof SessionWindows;
  }

  /** The key column that holds an expression, if it repeats one of {@code groupBy}. */
  public Optional<Expression> asKey(Expression expression) {
    int key = expressions.indexOf(expression);
    return key < 0 || expression instanceof Expression.Literal
        ? Optional.empty()
        : Optional.of(new Expression.ColumnReference(keys.name(key)));
  }

  /** The keys other than the window. */
  public List<Expression> plainKeys() {
    List<Expression> plain = new ArrayList<>(expressions);
    if (windowKey != NONE) {
      plain.remove(windowKey);
    }
    return plain;
  }

  public List<Expression> reads() {
    List<Expression> reads = plainKeys();
    if (windowKey != NONE) {
      reads.addAll(expressions.get(windowKey).children());
    }
    return reads;
  }

  /**
   * The keys in one spelling, with the types that decide their bytes. Their names do not matter to
   * the state.
   */
  public String layout() {
    StringJoiner text =
        new StringJoiner("; ", "keys [", closes() ? "] closed by the watermark," : "]");
    for (int key = 0; key < keys.size(); key++) {
      text.add(
          key == windowKey
              ? requireNonNull(windowing).layout()
              : StateLayout.spell(expressions.get(key)) + ": " + storedType(keys.type(key)));
    }
    return text.toString();
  }

  private static boolean listsInOrder(Expression output) {
    return output.find(Expression.Call.class).stream()
        .flatMap(call -> FunctionCatalog.aggregateOf(call).stream())
        .anyMatch(function -> List.of("collect_list", "listagg").contains(function.name()));
  }

  private static String storedType(DataType type) {
    if (type == Primitive.TINYINT || type == Primitive.SMALLINT || type == Primitive.INT) {
      return Primitive.BIGINT.toString();
    }
    return (type == Primitive.FLOAT ? Primitive.DOUBLE : type).toString();
  }

  private static DataType groupableType(NamedExpression key, ExpressionCompiler compiler) {
    DataType type = compiler.compile(key.value()).type();
    if (Comparators.holdsMap(type)) {
      throw new SegueException(
          "cannot group by `"
              + key.name()
              + "`, which is "
              + type
              + ": equal maps may list their entries in any order. Group by some of its values.");
    }
    return type;
  }

  private static void requireNoWindow(Expression key) {
    for (Expression.Call call : key.find(Expression.Call.class)) {
      if (Windowing.isWindow(call)) {
        throw new SegueException(
            "`"
                + call.name()
                + "` must be a whole key of `groupBy`, but is inside `"
                + ExpressionPrinter.print(key)
                + "`. Take `"
                + call.name()
                + ".start` in a later step.");
      }
    }
  }
}
