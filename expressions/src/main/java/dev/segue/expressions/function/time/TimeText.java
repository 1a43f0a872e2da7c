package dev.segue.expressions.function.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.expressions.cast.Coercion;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Micros;
import dev.segue.spi.text.DatePatterns;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads and writes times by patterns. */
public final class TimeText {
  private static final String DEFAULT_PATTERN = "yyyy-MM-dd HH:mm:ss";

  private TimeText() {}

  static KernelNode toTimestamp(CallSite call) {
    if (call.takes(1, 2).size() == 2) {
      return byPatternOrDefault(call);
    }
    return call.type(0).isNumeric()
        ? call.cast(call.argument(0), Primitive.TIMESTAMP)
        : call.argument(0, Primitive.TIMESTAMP);
  }

  static KernelNode toDate(CallSite call) {
    if (call.takes(1, 2).size() == 2) {
      return call.cast(byPatternOrDefault(call), Primitive.DATE);
    }
    return call.cast(
        Coercion.isTime(call.type(0)) ? call.argument(0) : call.argument(0, Primitive.STRING),
        Primitive.DATE);
  }

  /** The first argument as a timestamp. The pattern matters only if it is text. */
  static KernelNode byPatternOrDefault(CallSite call) {
    KernelNode pattern = call.argumentOr(1, Primitive.STRING, DEFAULT_PATTERN);
    if (Coercion.isTime(call.type(0))) {
      return call.argument(0, Primitive.TIMESTAMP);
    }
    CompiledArgument<DatePatterns> parser =
        new CompiledArgument<>(call, pattern, text -> DatePatterns.of(text, ZoneOffset.UTC));
    String problem = KernelCall.advise("the text does not fit the pattern", "try_to_timestamp");
    return call.partial(
        Primitive.TIMESTAMP,
        rows ->
            rows.eachLong(
                row -> {
                  long micros =
                      parser
                          .at(rows.bytes(1), row)
                          .parse(
                              rows.bytes(0).data(),
                              rows.bytes(0).start(row),
                              rows.bytes(0).length(row));
                  return micros == Timestamps.INVALID ? rows.fail(row, problem) : micros;
                }),
        call.argument(0, Primitive.STRING),
        pattern);
  }

  static KernelNode toLocal(CallSite call) {
    if (call.takes(1, 2).size() == 1 || Coercion.isTime(call.type(0))) {
      return call.argument(0, Primitive.TIMESTAMP_NTZ);
    }
    KernelNode[] inputs = call.arguments(Primitive.STRING, Primitive.STRING);
    CompiledArgument<DatePatterns> parser =
        new CompiledArgument<>(call, inputs[1], text -> DatePatterns.of(text, ZoneOffset.UTC));
    return call.exact(
        Primitive.TIMESTAMP_NTZ,
        (rows, row) -> {
          long micros = parser.at(rows.bytes(1), row).parseLocal(rows.string(0, row));
          return micros == Timestamps.INVALID
              ? rows.fail(row, "the text does not fit the pattern")
              : micros;
        },
        inputs);
  }

  /** Timestamps or dates as text, if there is a pattern for them. Other values stay as they are. */
  public static Vector byPatterns(
      Vector values, @Nullable DatePatterns timestamps, @Nullable DatePatterns dates) {
    DatePatterns pattern =
        values.type() == Primitive.DATE
            ? dates
            : values.type() == Primitive.TIMESTAMP ? timestamps : null;
    if (pattern == null) {
      return values;
    }
    long[] stored = ((LongVector) values).values();
    VectorBuilder text = VectorBuilder.of(Primitive.STRING, values.size());
    for (int row = 0; row < values.size(); row++) {
      text.appendValue(
          values.isNull(row)
              ? null
              : values.type() == Primitive.DATE
                  ? pattern.formatDate(stored[row])
                  : pattern.format(stored[row]));
    }
    return text.build();
  }

  static KernelNode formatSeconds(CallSite call) {
    return format(
        call,
        call.cast(call.takes(1, 2).argument(0, Primitive.BIGINT), Primitive.TIMESTAMP),
        call.argumentOr(1, Primitive.STRING, DEFAULT_PATTERN));
  }

  public static KernelNode format(CallSite call) {
    return format(call, call.arguments(Primitive.TIMESTAMP, Primitive.STRING));
  }

  private static KernelNode format(CallSite call, KernelNode... inputs) {
    CompiledArgument<Printer> printer = new CompiledArgument<>(call, inputs[1], Printer::new);
    return call.partial(
        Primitive.STRING,
        rows -> {
          BytesVector patterns = rows.bytes(1);
          long[] times = rows.longs(0);
          return rows.eachSharedText(row -> printer.at(patterns, row).print(times[row]));
        },
        inputs);
  }

  /**
   * Remembers its last text, since a stream's neighbouring rows tend to share a day, an hour or a
   * minute.
   */
  private static final class Printer {
    private final DatePatterns pattern;
    private final long resolution;
    private long periodStart;
    private byte @Nullable [] text;

    Printer(String source) {
      // With a prefix, the zone prints as `UTC` rather than `Z`.
      pattern = DatePatterns.of(source, ZoneId.ofOffset("UTC", ZoneOffset.UTC));
      if (usesAny(source, "SnNA")) {
        resolution = 1;
      } else if (usesAny(source, "s")) {
        resolution = Micros.PER_SECOND;
      } else {
        resolution =
            usesAny(source, "mB")
                ? Micros.PER_MINUTE
                : usesAny(source, "HhKka") ? Micros.PER_HOUR : Micros.PER_DAY;
      }
    }

    byte[] print(long micros) {
      if (text == null || Long.compareUnsigned(micros - periodStart, resolution) >= 0) {
        text = pattern.format(micros).getBytes(UTF_8);
        periodStart = micros - Math.floorMod(micros, resolution);
      }
      return text;
    }

    private static boolean usesAny(String source, String letters) {
      return source.chars().anyMatch(c -> letters.indexOf(c) >= 0);
    }
  }
}
