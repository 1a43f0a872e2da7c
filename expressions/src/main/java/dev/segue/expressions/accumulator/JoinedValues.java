package dev.segue.expressions.accumulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * {@code listagg}. It collects a struct of each value and its sort keys, and has the bytes of that
 * {@link ValueList}.
 */
final class JoinedValues implements Accumulator {
  private final StructType items;
  private final ValueList list;
  private final List<Expression.Ordering> order;
  private final byte[] separator;

  private JoinedValues(StructType items, List<Expression.Ordering> order, byte[] separator) {
    this.items = items;
    this.list = new ValueList(new ArrayType(items));
    this.order = order;
    this.separator = separator;
  }

  static AggregateFunction.Choice bind(AggregateSite call) {
    DataType type =
        call.takes(1, 2).type(0) == Primitive.BINARY ? Primitive.BINARY : Primitive.STRING;
    Object given = call.takeConstant(1, type);
    byte[] separator =
        given instanceof byte[] bytes ? bytes : Objects.toString(given, "").getBytes(UTF_8);
    Expression value = call.argument(0);
    List<Expression.Ordering> order = call.takeOrder();
    List<Expression> fields = new ArrayList<>(List.of(new Expression.Cast(value, type, false)));
    for (Expression.Ordering key : order) {
      if (call.isDistinct() && !key.value().equals(value)) {
        throw call.error("distinct values can be ordered only by themselves");
      }
      fields.add(new Expression.Alias(key.value(), List.of("key" + fields.size())));
    }
    call.replaceArguments(List.of(new Expression.Call("struct", fields, false, null)));
    StructType items = (StructType) call.type(0);
    Comparators.requireOrdered(items);
    return new AggregateFunction.Choice(type, () -> new JoinedValues(items, order, separator));
  }

  @Override
  public void grow(int capacity) {
    list.grow(capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    list.add(arguments, groups);
  }

  @Override
  public void write(int group, ByteWriter out) {
    list.write(group, out);
  }

  @Override
  public void merge(int group, ByteReader in) {
    list.merge(group, in);
  }

  @Override
  public Vector finish(int[] groups, int count) {
    ArrayVector lists = (ArrayVector) list.finish(groups, count);
    BytesVector values = (BytesVector) ((StructVector) lists.elements()).fields().get(0);
    Elements sorted = Elements.of(lists);
    ValueOrder byKeys = byKeys();
    int[] scratch = new int[values.size()];
    BytesBuilder results = new BytesBuilder(values.type(), count);
    ByteWriter text = new ByteWriter(64);
    for (int group = 0; group < count; group++) {
      sorted.sort(
          sorted.offsets()[group],
          sorted.offsets()[group + 1],
          lists.elements(),
          byKeys,
          1,
          scratch);
      text.resize(0);
      for (int i = sorted.offsets()[group]; i < sorted.offsets()[group + 1]; i++) {
        if (!values.isNull(sorted.positions()[i])) {
          text.write(separator);
          Utf8Ranges.write(values, sorted.positions()[i], text);
        }
      }
      if (IntStream.range(lists.offsets()[group], lists.offsets()[group + 1])
          .allMatch(values::isNull)) {
        results.appendNull();
      } else {
        results.append(text.array(), separator.length, text.size() - separator.length);
      }
    }
    return results.build();
  }

  private ValueOrder byKeys() {
    List<ValueOrder> orders =
        items.fields().stream().map(field -> Comparators.of(field.type())).toList();
    return (structs, a, same, b) -> {
      int sign = 0;
      for (int key = 0; key < order.size() && sign == 0; key++) {
        Vector keys = ((StructVector) structs).fields().get(key + 1);
        sign =
            keys.isNull(a) || keys.isNull(b)
                ? Boolean.compare(keys.isNull(a), keys.isNull(b))
                    * (order.get(key).nullsFirst() ? -1 : 1)
                : orders.get(key + 1).compare(keys, a, keys, b)
                    * (order.get(key).descending() ? -1 : 1);
      }
      return sign;
    };
  }
}
