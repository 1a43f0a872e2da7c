package dev.segue.expressions.function.nested;

import dev.segue.expressions.cast.Coercion;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Micros;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.Values;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** {@code sequence}. */
final class Sequences {
  /** No month is longer, so dividing by this never counts too many. */
  private static final long LONGEST_MONTH = 31 * Micros.PER_DAY;

  private Sequences() {}

  static KernelNode bind(CallSite call) {
    List<KernelNode> given = call.takes(2, 3).arguments();
    DataType type = call.common(call.type(0), call.type(1));
    if (!Coercion.isTime(type)) {
      List<KernelNode> numbers = call.unify(given);
      if (!numbers.get(0).type().isIntegral()) {
        throw call.error("`sequence` takes whole numbers, or two times and an interval");
      }
      return evenSteps(call, numbers, 1);
    }
    DataType timestamp = type.isTimestamp() ? type : Primitive.TIMESTAMP;
    given.set(0, call.cast(given.get(0), timestamp));
    given.set(1, call.cast(given.get(1), timestamp));
    if (call.size() == 3 && !(call.type(2) instanceof IntervalType)) {
      throw call.misfit(2, "an interval");
    }
    KernelNode times =
        call.size() == 3 && !IntervalType.isDayTime(call.type(2))
            ? call.partial(
                new ArrayType(timestamp),
                rows -> rows.eachArray((out, row) -> appendMonths(rows, row, (LongBuilder) out)),
                given.toArray(new KernelNode[0]))
            : evenSteps(call, given, Micros.PER_DAY);
    return call.cast(times, new ArrayType(type));
  }

  private static KernelNode evenSteps(CallSite call, List<KernelNode> inputs, long unit) {
    return call.partial(
        new ArrayType(inputs.get(0).type()),
        rows ->
            rows.eachArray(
                (out, row) -> {
                  long start = rows.longs(0)[row];
                  long end = rows.longs(1)[row];
                  long step = inputs.size() == 3 ? rows.longs(2)[row] : start <= end ? unit : -unit;
                  long count = count(rows, row, step);
                  for (long i = 0; i < count; i++) {
                    ((LongBuilder) out).append(start + i * step);
                  }
                }),
        inputs.toArray(new KernelNode[0]));
  }

  /** The number of values, once it is known to be within the limits. */
  private static long count(KernelCall rows, int row, long step) {
    long start = rows.longs(0)[row];
    long end = rows.longs(1)[row];
    if (start == end) {
      return 1;
    }
    if (step == 0 || (step > 0) != (start < end)) {
      return rows.fail(row, "the step must lead from the start to the end");
    }
    long steps = Long.divideUnsigned(step > 0 ? end - start : start - end, Math.abs(step));
    long count = steps < 0 || steps == Long.MAX_VALUE ? Long.MAX_VALUE : steps + 1;
    rows.reserve(row, count, Long.BYTES);
    return count;
  }

  private static void appendMonths(KernelCall rows, int row, LongBuilder out) {
    long months = rows.longs(2)[row];
    count(rows, row, (long) ((double) months * LONGEST_MONTH));
    OffsetDateTime start = Values.instant(rows.longs(0)[row]).atOffset(ZoneOffset.UTC);
    Instant end = Values.instant(rows.longs(1)[row]);
    out.append(rows.longs(0)[row]);
    for (long i = 1; ; i++) {
      Instant next = start.plusMonths(i * months).toInstant();
      if (months == 0 || (months > 0 ? next.isAfter(end) : next.isBefore(end))) {
        return;
      }
      out.append(Values.micros(next));
    }
  }
}
