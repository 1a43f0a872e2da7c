package dev.segue.expressions.function.time;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.FunctionDescription;
import dev.segue.expressions.function.operator.Arithmetic;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Micros;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/** Functions of dates and timestamps, in UTC. */
public enum TimeFunction implements FunctionDefinition {
  TO_TIMESTAMP(
      "to_timestamp",
      "to_timestamp(s[, pattern])",
      "Parses a timestamp, as a cast does or by a pattern.",
      "to_timestamp('31.01.2025 08:05', 'dd.MM.yyyy HH:mm')",
      "2025-01-31 08:05:00"),
  TRY_TO_TIMESTAMP(
      "try_to_timestamp",
      "try_to_timestamp(s[, pattern])",
      "The same, or null if it does not parse.",
      "try_to_timestamp('soon')",
      "null"),
  TO_DATE(
      "to_date",
      "to_date(s[, pattern])",
      "Parses a date, or takes a timestamp's.",
      "to_date('02/03/2025', 'MM/dd/yyyy')",
      "2025-02-03"),
  DATE_FORMAT(
      "date_format",
      "date_format(ts, pattern)",
      "Writes a time by a pattern.",
      "date_format('2025-01-31', 'EEE d MMM')",
      "Fri 31 Jan"),
  DATE_TRUNC(
      "date_trunc",
      "date_trunc(unit, ts)",
      "The start of the `year`, `quarter`, `month`, `week` (Monday), `day`, `hour`, `minute`, `second` or `millisecond`; null for other units.",
      "date_trunc('week', '2025-01-31')",
      "2025-01-27 00:00:00"),
  YEAR("year", "year(date)", "The year.", "year('2025-01-31')", "2025"),
  MONTH("month", "month(date)", "The month, from 1.", "month('2025-01-31')", "1"),
  DAY("day dayofmonth", "day(date)", "The day of the month.", "day('2025-01-31')", "31"),
  DAYOFWEEK(
      "dayofweek",
      "dayofweek(date)",
      "1 for Sunday to 7 for Saturday.",
      "dayofweek('2025-01-31')",
      "6"),
  HOUR("hour", "hour(ts)", "The hour.", "hour('2025-01-31 08:05:09')", "8"),
  MINUTE("minute", "minute(ts)", "The minute.", "minute('2025-01-31 08:05:09')", "5"),
  SECOND("second", "second(ts)", "The whole second.", "second('2025-01-31 08:05:09.9')", "9"),
  DATE_ADD(
      "date_add",
      "date_add(date, days)",
      "Some days later.",
      "date_add('2025-01-31', 1)",
      "2025-02-01"),
  DATE_SUB(
      "date_sub",
      "date_sub(date, days)",
      "Some days earlier.",
      "date_sub('2025-01-01', 1)",
      "2024-12-31"),
  DATEDIFF(
      "datediff date_diff",
      "datediff(end, start)",
      "The days from `start` to `end`.",
      "datediff('2025-03-01', '2025-02-01')",
      "28"),
  UNIX_TIMESTAMP(
      "unix_timestamp",
      "unix_timestamp([ts[, pattern]])",
      "Seconds since 1970. Text is parsed as `yyyy-MM-dd HH:mm:ss` by default.",
      "unix_timestamp('1970-01-01 00:01:00')",
      "60"),
  UNIX_MILLIS(
      "unix_millis",
      "unix_millis(ts)",
      "Milliseconds since 1970.",
      "unix_millis(timestamp '1970-01-01 00:00:01')",
      "1000"),
  UNIX_MICROS(
      "unix_micros",
      "unix_micros(ts)",
      "Microseconds since 1970.",
      "unix_micros(timestamp '1970-01-01 00:00:01')",
      "1000000"),
  TIMESTAMP_SECONDS(
      "timestamp_seconds",
      "timestamp_seconds(x)",
      "The time some seconds after 1970.",
      "timestamp_seconds(1.5)",
      "1970-01-01 00:00:01.5"),
  TIMESTAMP_MILLIS(
      "timestamp_millis",
      "timestamp_millis(n)",
      "The time some milliseconds after 1970.",
      "timestamp_millis(1735689600000)",
      "2025-01-01 00:00:00"),
  TIMESTAMP_MICROS(
      "timestamp_micros",
      "timestamp_micros(n)",
      "The time some microseconds after 1970.",
      "timestamp_micros(-1)",
      "1969-12-31 23:59:59.999999"),
  FROM_UTC_TIMESTAMP(
      "from_utc_timestamp",
      "from_utc_timestamp(ts, zone)",
      "What a zone's clocks show at that time.",
      "from_utc_timestamp('2025-07-01', 'Europe/Berlin')",
      "2025-07-01 02:00:00"),
  TO_UTC_TIMESTAMP(
      "to_utc_timestamp",
      "to_utc_timestamp(ts, zone)",
      "The time at which a zone's clocks show that.",
      "to_utc_timestamp('2025-07-01', '-04:00')",
      "2025-07-01 04:00:00"),
  CURRENT_TIMESTAMP(
      "current_timestamp now",
      "current_timestamp()",
      "The batch's time, which is the same when the batch is replayed.",
      "typeof(current_timestamp())",
      "timestamp");

  private static final DataType TIMESTAMP = Primitive.TIMESTAMP;
  private static final String OVERFLOW = "the result overflows timestamp";

  @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
  private final FunctionDescription description;

  TimeFunction(String names, String signature, String summary, String example, String result) {
    description = new FunctionDescription(names, signature, summary, example, result);
  }

  @Override
  public FunctionDescription description() {
    return description;
  }

  @Override
  public KernelNode bind(CallSite call) {
    return switch (this) {
      case TO_TIMESTAMP, TRY_TO_TIMESTAMP -> TimeText.toTimestamp(call);
      case TO_DATE -> TimeText.toDate(call);
      case DATE_FORMAT -> TimeText.format(call);
      case DATE_TRUNC -> DateTruncation.bind(call);
      case YEAR, MONTH, DAY, DAYOFWEEK ->
          call.total(Primitive.INT, this::partOfDate, call.arguments(Primitive.DATE));
      case HOUR -> partOfDay(call, Micros.PER_HOUR, 24);
      case MINUTE -> partOfDay(call, Micros.PER_MINUTE, 60);
      case SECOND -> partOfDay(call, Micros.PER_SECOND, 60);
      case DATE_ADD, DATE_SUB ->
          (this == DATE_ADD ? Arithmetic.ADD : Arithmetic.SUBTRACT)
              .onLongs(
                  call,
                  Primitive.DATE,
                  call.takes(2).argument(0, Primitive.DATE),
                  call.argument(1, Primitive.INT));
      case DATEDIFF ->
          Arithmetic.SUBTRACT.onLongs(
              call,
              Primitive.INT,
              call.takes(2).argument(0, Primitive.DATE),
              call.argument(1, Primitive.DATE));
      case UNIX_TIMESTAMP -> unixSeconds(call.takes(0, 2));
      case UNIX_MILLIS -> sinceEpoch(call, Micros.PER_MILLISECOND);
      case UNIX_MICROS -> sinceEpoch(call, 1);
      case TIMESTAMP_SECONDS -> fromSeconds(call.takes(1));
      case TIMESTAMP_MILLIS -> afterEpoch(call.takes(1), Micros.PER_MILLISECOND);
      case TIMESTAMP_MICROS -> afterEpoch(call.takes(1), 1);
      case FROM_UTC_TIMESTAMP, TO_UTC_TIMESTAMP -> shiftZone(call);
      case CURRENT_TIMESTAMP -> now(call.takes(0));
    };
  }

  private static KernelNode now(CallSite call) {
    LongSupplier batchTime = call.environment().batchTimeMicros();
    return call.operation(
        TIMESTAMP,
        List.of(),
        rows -> {
          long[] times = new long[rows.size()];
          Arrays.fill(times, batchTime.getAsLong());
          return rows.result(times);
        },
        FunctionKernel.Nulls.PROPAGATE,
        FunctionKernel.Risk.NONE);
  }

  private Vector partOfDate(KernelCall rows) {
    long[] days = rows.longs(0);
    return rows.eachLong(
        switch (this) {
          case YEAR -> row -> LocalDate.ofEpochDay(days[row]).getYear();
          case MONTH -> row -> LocalDate.ofEpochDay(days[row]).getMonthValue();
          case DAY -> row -> LocalDate.ofEpochDay(days[row]).getDayOfMonth();
          // 1970 began on a Thursday.
          default -> row -> Math.floorMod(days[row] + 4, 7L) + 1;
        });
  }

  private static KernelNode partOfDay(CallSite call, long unit, long cycle) {
    return call.total(
        Primitive.INT,
        rows -> {
          long[] micros = rows.longs(0);
          return rows.eachLong(row -> Math.floorMod(micros[row], unit * cycle) / unit);
        },
        call.arguments(TIMESTAMP));
  }

  /** Unlike a cast, it rounds towards zero. */
  private static KernelNode unixSeconds(CallSite call) {
    return call.total(
        Primitive.BIGINT,
        rows -> {
          long[] micros = rows.longs(0);
          return rows.eachLong(row -> micros[row] / Micros.PER_SECOND);
        },
        call.size() == 0 ? now(call) : TimeText.byPatternOrDefault(call));
  }

  private static KernelNode sinceEpoch(CallSite call, long unit) {
    return call.total(
        Primitive.BIGINT,
        rows -> {
          long[] micros = rows.longs(0);
          return unit == 1
              ? rows.result(micros)
              : rows.eachLong(row -> Math.floorDiv(micros[row], unit));
        },
        call.arguments(TIMESTAMP));
  }

  private static KernelNode afterEpoch(CallSite call, long unit) {
    return call.partial(
        TIMESTAMP, rows -> Micros.times(rows, unit, OVERFLOW), call.argument(0, Primitive.BIGINT));
  }

  private static KernelNode fromSeconds(CallSite call) {
    if (call.type(0).isIntegral()) {
      return afterEpoch(call, Micros.PER_SECOND);
    } else if (call.type(0) instanceof DecimalType) {
      return call.cast(call.argument(0), TIMESTAMP);
    }
    return call.total(
        TIMESTAMP,
        rows -> {
          double[] seconds = rows.doubles(0);
          return rows.eachLong(
              row ->
                  Double.isFinite(seconds[row])
                      ? (long) (seconds[row] * Micros.PER_SECOND)
                      : rows.setNull(row));
        },
        call.argument(0, Primitive.DOUBLE));
  }

  private KernelNode shiftZone(CallSite call) {
    KernelNode[] inputs = call.arguments(TIMESTAMP, Primitive.STRING);
    CompiledArgument<ZoneId> zone = new CompiledArgument<>(call, inputs[1], TimeFunction::zone);
    return call.partial(
        TIMESTAMP,
        rows ->
            rows.eachLong(
                row -> {
                  Instant time = Values.instant(rows.longs(0)[row]);
                  ZoneId other = zone.at(rows.bytes(1), row);
                  try {
                    return Values.micros(
                        this == FROM_UTC_TIMESTAMP
                            ? time.plusSeconds(other.getRules().getOffset(time).getTotalSeconds())
                            : LocalDateTime.ofInstant(time, ZoneOffset.UTC)
                                .atZone(other)
                                .toInstant());
                  } catch (ArithmeticException e) {
                    return rows.fail(row, OVERFLOW);
                  }
                }),
        inputs);
  }

  private static ZoneId zone(String name) {
    ZoneId zone = Timestamps.zoneNamed(name);
    if (zone == null) {
      throw new SegueException(
          "`" + name + "` is not a time zone. Write one such as `Europe/Berlin` or `+02:00`.");
    }
    return zone;
  }
}
