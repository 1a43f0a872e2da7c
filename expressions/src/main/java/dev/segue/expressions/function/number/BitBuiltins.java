package dev.segue.expressions.function.number;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/** Functions of the bits of whole numbers, in two's complement. */
public final class BitBuiltins {
  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "&",
              "a & b",
              "The bits that both have.",
              "6 & 3",
              "2",
              call -> combine(call, (a, b) -> a & b)),
          define(
              "|",
              "a | b",
              "The bits that either has.",
              "6 | 3",
              "7",
              call -> combine(call, (a, b) -> a | b)),
          define(
              "^",
              "a ^ b",
              "The bits that only one has.",
              "6 ^ 3",
              "5",
              call -> combine(call, (a, b) -> a ^ b)),
          define("~ bitwise_not", "~a", "Each bit flipped.", "~0", "-1", BitBuiltins::flip)
              .inJava("Column a"),
          define(
              "shiftleft <<",
              "shiftleft(a, n), a << n",
              "Shifts an int or a bigint left, by `n` modulo its width.",
              "1 << 4",
              "16",
              call -> shift(call, (a, n) -> a << n, (a, n) -> a << n)),
          define(
              "shiftright >>",
              "shiftright(a, n), a >> n",
              "Shifts right, keeping the sign.",
              "-8 >> 1",
              "-4",
              call -> shift(call, (a, n) -> a >> n, (a, n) -> a >> n)),
          define(
              "shiftrightunsigned >>>",
              "shiftrightunsigned(a, n), a >>> n",
              "Shifts right, filling with zeros.",
              "-1 >>> 28",
              "15",
              call -> shift(call, (a, n) -> a >>> n, (a, n) -> a >>> n)),
          define(
              "bit_count",
              "bit_count(a)",
              "The number of bits that are set in it as a bigint.",
              "bit_count(7)",
              "3",
              BitBuiltins::count),
          define(
              "bit_get getbit",
              "bit_get(a, position)",
              "One bit, counted from 0 at the right.",
              "bit_get(4, 2)",
              "1",
              BitBuiltins::get));

  private BitBuiltins() {}

  private static KernelNode whole(CallSite call, int index) {
    DataType type = call.type(index);
    if (!type.isIntegral() && type != Primitive.VOID && type != Primitive.STRING) {
      throw call.misfit(index, "a whole number");
    }
    return type.isIntegral()
        ? call.argument(index)
        : call.argument(index, type == Primitive.VOID ? Primitive.INT : Primitive.BIGINT);
  }

  private static int width(DataType type) {
    return switch ((Primitive) type) {
      case TINYINT -> Byte.SIZE;
      case SMALLINT -> Short.SIZE;
      case INT -> Integer.SIZE;
      default -> Long.SIZE;
    };
  }

  private static KernelNode combine(CallSite call, LongBinaryOperator operator) {
    List<KernelNode> sides = call.unify(List.of(whole(call.takes(2), 0), whole(call, 1)));
    return onLongs(call, operator, sides.get(0), sides.get(1));
  }

  private static KernelNode onLongs(
      CallSite call, LongBinaryOperator operator, KernelNode left, KernelNode right) {
    return call.total(
        left.type(),
        rows -> {
          long[] a = rows.longs(0);
          long[] b = rows.longs(1);
          return rows.eachLong(row -> operator.applyAsLong(a[row], b[row]));
        },
        left,
        right);
  }

  private static KernelNode flip(CallSite call) {
    KernelNode value = whole(call.takes(1), 0);
    return call.total(value.type(), rows -> rows.eachLong(row -> ~rows.longs(0)[row]), value);
  }

  private static KernelNode shift(
      CallSite call, IntBinaryOperator ofInt, LongBinaryOperator ofLong) {
    return call.takes(2).type(0) == Primitive.BIGINT
        ? onLongs(call, ofLong, call.argument(0), call.argument(1, Primitive.INT))
        : onLongs(
            call,
            (a, n) -> ofInt.applyAsInt((int) a, (int) n),
            call.argument(0, Primitive.INT),
            call.argument(1, Primitive.INT));
  }

  private static KernelNode count(CallSite call) {
    KernelNode value =
        call.takes(1).type(0) == Primitive.BOOLEAN ? call.argument(0) : whole(call, 0);

    return call.total(
        Primitive.INT, rows -> rows.eachLong(row -> Long.bitCount(rows.longs(0)[row])), value);
  }

  private static KernelNode get(CallSite call) {
    KernelNode value = whole(call.takes(2), 0);
    int width = width(value.type());
    return call.exact(
        Primitive.TINYINT,
        (rows, row) -> {
          int position = rows.integer(1, row);
          return position < 0 || position >= width
              ? rows.fail(row, "the position must be from 0 to " + (width - 1))
              : rows.longs(0)[row] >> position & 1;
        },
        value,
        call.argument(1, Primitive.INT));
  }
}
