package dev.segue.expressions.function.nested;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.ColumnNames;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.expressions.kernel.ValueText;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Alias;
import dev.segue.spi.expression.Expression.ColumnReference;
import dev.segue.spi.expression.Expression.Member;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Makes structs, arrays and maps of their arguments. */
final class NestedConstructors {
  private NestedConstructors() {}

  static KernelNode struct(CallSite call) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < call.size(); i++) {
      fields.add(new Field(fieldName(call.syntax(i), "col" + (i + 1)), call.type(i)));
    }
    return struct(call, fields, call.arguments());
  }

  /** The name that an argument gives its field. */
  static String fieldName(Expression item, String otherwise) {
    if (item instanceof Expression.Parameter parameter) {
      return parameter.name();
    }
    return item instanceof Alias || item instanceof ColumnReference || item instanceof Member
        ? ColumnNames.of(item)
        : otherwise;
  }

  static KernelNode namedStruct(CallSite call) {
    List<KernelNode> values = everyOther(call, 1);
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < call.size(); i += 2) {
      if (call.type(i) != Primitive.STRING
          || !(call.constant(i, Primitive.STRING) instanceof String name)) {
        throw call.misfit(i, "a field's name in quotes");
      }
      fields.add(new Field(name, call.type(i + 1)));
    }
    return struct(call, fields, values);
  }

  static KernelNode array(CallSite call) {
    return arrayOf(call, call.arguments());
  }

  static KernelNode arrayOf(CallSite call, List<KernelNode> values) {
    List<KernelNode> elements = call.unify(values);
    DataType type = typeOf(elements);
    return call.nullAware(
        new ArrayType(type),
        rows ->
            new ArrayVector(
                rows.type(),
                rows.size(),
                evenOffsets(rows, elements.size()),
                byRow(type, rows.arguments(), rows.size()),
                null),
        elements);
  }

  static KernelNode map(CallSite call) {
    List<KernelNode> keys = call.unify(everyOther(call, 0));
    List<KernelNode> values = call.unify(everyOther(call, 1));
    MapType type = new MapType(typeOf(keys), typeOf(values));
    ValueOrder order = Comparators.of(type.key());
    int count = keys.size();
    List<KernelNode> inputs = new ArrayList<>(keys);
    inputs.addAll(values);
    int checkedRows = keys.stream().allMatch(Constant.class::isInstance) ? 1 : Integer.MAX_VALUE;
    return call.operation(
            type,
            inputs,
            rows -> {
              List<Vector> keyColumns = rows.arguments().subList(0, count);
              for (int row = 0; row < Math.min(checkedRows, rows.size()); row++) {
                checkKeys(rows, row, keyColumns, order);
              }
              return new MapVector(
                  type,
                  rows.size(),
                  evenOffsets(rows, count),
                  byRow(type.key(), keyColumns, rows.size()),
                  byRow(type.value(), rows.arguments().subList(count, 2 * count), rows.size()),
                  null);
            },
            FunctionKernel.Nulls.INSPECT,
            FunctionKernel.Risk.MAY_FAIL)
        .folded();
  }

  static KernelNode struct(CallSite call, List<Field> fields, List<KernelNode> values) {
    return call.nullAware(
        new StructType(fields),
        rows -> new StructVector(rows.type(), rows.size(), rows.arguments(), null),
        values);
  }

  private static List<KernelNode> everyOther(CallSite call, int first) {
    if (call.size() % 2 != 0) {
      throw call.error(
          "`" + call.name() + "` takes its arguments in pairs, but it has " + call.size());
    }
    return IntStream.range(0, call.size() / 2)
        .mapToObj(pair -> call.argument(2 * pair + first))
        .toList();
  }

  private static DataType typeOf(List<KernelNode> unified) {
    return unified.isEmpty() ? Primitive.VOID : unified.get(0).type();
  }

  private static int[] evenOffsets(KernelCall rows, int width) {
    int[] offsets = new int[rows.size() + 1];
    Arrays.setAll(offsets, row -> row * width);
    return offsets;
  }

  /** The columns' values, a row at a time. */
  private static Vector byRow(DataType type, List<Vector> columns, int size) {
    VectorBuilder values = VectorBuilder.of(type, size * columns.size());
    for (int row = 0; row < size; row++) {
      for (int i = 0; i < columns.size(); i++) {
        values.appendFrom(columns.get(i), row);
      }
    }
    return values.build();
  }

  private static void checkKeys(KernelCall rows, int row, List<Vector> keys, ValueOrder order) {
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i).isNull(row)) {
        rows.fail(row, "a map's key cannot be null");
      }
      for (int earlier = 0; earlier < i; earlier++) {
        if (order.compare(keys.get(earlier), row, keys.get(i), row) == 0) {
          rows.fail(row, "the key `" + ValueText.of(keys.get(i), row) + "` is a duplicate");
        }
      }
    }
  }
}
