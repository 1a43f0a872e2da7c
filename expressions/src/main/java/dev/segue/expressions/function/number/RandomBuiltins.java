package dev.segue.expressions.function.number;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.ValueText;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;

/**
 * Functions that draw a value for each row. {@link Volatility} lists their names for the planner.
 */
public final class RandomBuiltins {
  private static final String ALPHABET =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
                  "rand random",
                  "rand([seed])",
                  "A double from 0 up to 1.",
                  "rand() < 1",
                  "true",
                  call ->
                      draw(
                          call,
                          0,
                          Primitive.DOUBLE,
                          (rows, random) -> rows.eachDouble(row -> random.apply(row).nextDouble())))
              .inJava("*; long seed"),
          define(
                  "randn",
                  "randn([seed])",
                  "A double from the standard normal distribution.",
                  "typeof(randn())",
                  "double",
                  call ->
                      draw(
                          call,
                          0,
                          Primitive.DOUBLE,
                          (rows, random) ->
                              rows.eachDouble(row -> random.apply(row).nextGaussian())))
              .inJava("*; long seed"),
          define(
              "uniform",
              "uniform(low, high[, seed])",
              "A number from `low` up to `high`, of their type.",
              "uniform(5, 6)",
              "5",
              RandomBuiltins::uniform),
          define(
              "randstr",
              "randstr(length[, seed])",
              "Letters and digits.",
              "length(randstr(8))",
              "8",
              call ->
                  draw(
                      call,
                      1,
                      Primitive.STRING,
                      RandomBuiltins::text,
                      call.takes(1, 2).argument(0, Primitive.INT))),
          define(
              "uuid",
              "uuid([seed])",
              "A UUID of version 4.",
              "length(uuid())",
              "36",
              call ->
                  draw(
                      call,
                      0,
                      Primitive.STRING,
                      (rows, random) ->
                          rows.eachText(
                              (row, out) ->
                                  ValueText.write(
                                      (call.size() == 0
                                              ? UUID.randomUUID()
                                              : uuid(random.apply(row)))
                                          .toString(),
                                      out)))),
          define(
              "shuffle",
              "shuffle(array[, seed])",
              "The elements in any order.",
              "shuffle(array(7, 7))",
              "[7, 7]",
              call ->
                  draw(
                      call,
                      1,
                      call.takes(1, 2).array(0).type(),
                      RandomBuiltins::shuffle,
                      call.array(0))));

  /** Draws a batch's values, given each row's generator. */
  private interface Draw {
    Vector apply(KernelCall rows, IntFunction<RandomGenerator> random);
  }

  private RandomBuiltins() {}

  private static KernelNode draw(
      CallSite call, int seedIndex, DataType type, Draw draw, KernelNode... inputs) {
    List<KernelNode> arguments = new ArrayList<>(List.of(inputs));
    FunctionKernel.Body body = rows -> draw.apply(rows, row -> ThreadLocalRandom.current());
    if (call.takes(seedIndex, seedIndex + 1).size() > seedIndex) {
      KernelNode seed = call.argument(seedIndex, Primitive.BIGINT);
      if (seed.readsColumns()) {
        throw call.error("the seed must be a constant");
      }
      arguments.add(
          call.operation(
              Primitive.BIGINT,
              List.of(seed, call.wholeRow()),
              new RowSeeds(),
              FunctionKernel.Nulls.INSPECT,
              FunctionKernel.Risk.MAY_FAIL));
      body = rows -> draw.apply(rows, row -> new SplittableRandom(rows.longs(inputs.length)[row]));
    }
    return call.operation(
        type, arguments, body, FunctionKernel.Nulls.PROPAGATE, FunctionKernel.Risk.MAY_FAIL);
  }

  /** Six bits say that it is of version 4 and of the usual variant. */
  private static UUID uuid(RandomGenerator random) {
    return new UUID(
        (random.nextLong() & ~0xf000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE);
  }

  private static KernelNode uniform(CallSite call) {
    KernelNode low = call.takes(2, 3).argument(0, Primitive.DOUBLE);
    KernelNode high = call.argument(1, Primitive.DOUBLE);
    DataType type = call.common(call.type(0), call.type(1));
    KernelNode drawn =
        draw(
            call,
            2,
            Primitive.DOUBLE,
            (rows, random) ->
                rows.eachDouble(
                    row -> {
                      double value =
                          rows.doubles(0)[row]
                              + random.apply(row).nextDouble()
                                  * (rows.doubles(1)[row] - rows.doubles(0)[row]);
                      return type.isIntegral() ? Math.floor(value) : value;
                    }),
            low,
            high);
    return type.isNumeric() ? call.cast(drawn, type) : drawn;
  }

  private static Vector text(KernelCall rows, IntFunction<RandomGenerator> generators) {
    return rows.eachText(
        (row, out) -> {
          int length = rows.integer(0, row);
          if (length < 0) {
            rows.fail(row, "the length cannot be negative");
          }
          rows.reserve(row, length, 1);
          RandomGenerator random = generators.apply(row);
          for (int i = 0; i < length; i++) {
            out.writeByte(ALPHABET.charAt(random.nextInt(ALPHABET.length())));
          }
        });
  }

  private static Vector shuffle(KernelCall rows, IntFunction<RandomGenerator> generators) {
    Elements shuffled = Elements.of(rows.argument(0));
    int[] positions = shuffled.positions();
    for (int row = 0; row < rows.size(); row++) {
      RandomGenerator random = generators.apply(row);
      for (int i = shuffled.offsets()[row]; i < shuffled.offsets()[row + 1]; i++) {
        int other = random.nextInt(i, shuffled.offsets()[row + 1]);
        int moved = positions[other];
        positions[other] = positions[i];
        positions[i] = moved;
      }
    }
    return new ArrayVector(
        rows.type(),
        rows.size(),
        shuffled.offsets(),
        shuffled.select(rows.elements(0)),
        rows.nulls());
  }
}
