package dev.segue.expressions.aggregate;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.expressions.accumulator.Accumulator;
import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.accumulator.Distinct;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An aggregate of which only an entry of {@link Aggregation#layouts} is known. That is enough to
 * find the end of its bytes, even if the job has lost the columns that it read.
 */
public final class StoredAggregate {
  /** A call, which ends at the first colon and space that is in no quotes, and its first type. */
  private static final Pattern LAYOUT =
      Pattern.compile(
          "(?<call>(?<function>\\w+)\\((?<distinct>distinct )?(?:[^:'`]++|:(?! )|'(?:\\\\.|[^'\\\\])*+'|`[^`]*+`)*+)"
              + ": (?<type>decimal\\([^)]*\\)|\\w+).*?(?<detail> in \\d+ registers)?",
          Pattern.DOTALL);

  private final String call;
  private final Supplier<Accumulator> accumulators;

  private StoredAggregate(String call, Supplier<Accumulator> accumulators) {
    this.call = call;
    this.accumulators = accumulators;
  }

  public static StoredAggregate of(String layout) {
    Matcher parts = LAYOUT.matcher(layout);
    if (!parts.matches()) {
      throw new IllegalArgumentException("not the layout of an aggregate: " + layout);
    }
    AggregateFunction function =
        FunctionCatalog.aggregateOf(new Expression.Call(parts.group("function"))).orElseThrow();
    DataType type = storedAlike(parts.group("type"));
    String detail = Objects.toString(parts.group("detail"), "");
    return new StoredAggregate(
        parts.group("call"),
        parts.group("distinct") == null
            ? () -> function.stored().alike(type, detail)
            : Distinct::ofAnything);
  }

  /** The call, without the types that it stores. */
  public String call() {
    return call;
  }

  /** The same call in an aggregate that takes deletes back. */
  public StoredAggregate signed() {
    return new StoredAggregate(call, () -> accumulators.get().signed());
  }

  /** Passes over one group's state. */
  public void skip(ByteReader in) {
    forOneGroup().merge(0, in);
  }

  /** The state of a group that has had no rows. */
  public byte[] empty() {
    ByteWriter bytes = new ByteWriter(16);
    forOneGroup().write(0, bytes);
    return bytes.toByteArray();
  }

  private Accumulator forOneGroup() {
    Accumulator accumulator = accumulators.get();
    accumulator.grow(1);
    return accumulator;
  }

  private static DataType storedAlike(String type) {
    return switch (type) {
      case "array", "map", "struct" -> Primitive.BINARY;
      case "count", "interval" -> Primitive.BIGINT;
      case "void" -> Primitive.VOID;
      default -> TypeParser.parseSchema("value " + type).type(0);
    };
  }
}
