package dev.segue.expressions.aggregate;

import dev.segue.expressions.AggregateFunction;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import java.util.List;
import java.util.Locale;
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
              + ": (?<type>decimal\\([^)]*\\)|\\w+).*?(?: in (?<registers>\\d+) registers)?",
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
        AggregateFunction.valueOf(parts.group("function").toUpperCase(Locale.ROOT));
    return new StoredAggregate(
        parts.group("call"),
        parts.group("distinct") == null
            ? accumulatorsOf(function, parts)
            : StoredAggregate::anySet);
  }

  /** The call, without the types that it stores. */
  public String call() {
    return call;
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

  /** Accumulators that store the same bytes as the call's. Their results mean nothing. */
  private static Supplier<Accumulator> accumulatorsOf(AggregateFunction function, Matcher parts) {
    DataType type = storedAlike(parts.group("type"));
    return switch (function) {
      case COUNT, COUNT_IF -> Count::ofValues;
      case SUM, AVG -> () -> sumOf(type);
      case MIN, MAX, BOOL_AND, BOOL_OR -> () -> Direction.LEAST.accumulator(type);
      case MIN_BY, MAX_BY -> () -> new RankedValue(type, Direction.LEAST);
      case FIRST, LAST -> () -> new EdgeValue(type, Direction.LEAST, EdgeValue.Nulls.KEEP);
      case STDDEV, STDDEV_POP, VARIANCE, VAR_POP -> () -> new Moments(function);
      case COLLECT_LIST -> () -> new ValueList(new ArrayType(type));
      case COLLECT_SET -> StoredAggregate::anySet;
      case APPROX_COUNT_DISTINCT -> {
        int indexBits = Integer.numberOfTrailingZeros(Integer.parseInt(parts.group("registers")));
        yield () -> new DistinctSketch(indexBits);
      }
      case MIN_OF_MAX -> () -> PartitionMaxima.least(type);
      case NEXT_OFFSETS -> PartitionMaxima::nextOffsets;
    };
  }

  private static DataType storedAlike(String type) {
    return switch (type) {
      case "array", "map", "struct" -> Primitive.BINARY;
      case "count", "interval" -> Primitive.BIGINT;
      case "void" -> Primitive.VOID;
      default -> TypeParser.parseSchema("value " + type).type(0);
    };
  }

  private static Accumulator sumOf(DataType type) {
    if (type.isFloating()) {
      return new DoubleSum(Total.SUM);
    }
    return Values.isLong(type)
        ? new LongSum(Total.SUM, 0, type)
        : new DecimalSum(Total.SUM, 0, type);
  }

  private static Accumulator anySet() {
    return new Distinct(List.of(), Count::ofValues);
  }
}
