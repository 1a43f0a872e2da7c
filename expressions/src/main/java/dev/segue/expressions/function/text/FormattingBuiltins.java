package dev.segue.expressions.function.text;

import static dev.segue.expressions.function.FunctionDefinition.define;
import static dev.segue.expressions.function.FunctionDescription.OR_BY_NAME;

import dev.segue.expressions.cast.Coercion;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.time.TimeText;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions that write and read numbers by a format. */
public final class FormattingBuiltins {
  private static final DataType STRING = Primitive.STRING;
  private static final DataType INT = Primitive.INT;

  /** The width and the precision of a specifier of {@link String#format}. */
  private static final Pattern SIZES =
      Pattern.compile("%(?:\\d++\\$)?+[-#+ 0,(<]*+(\\d*+)\\.?+(\\d*+)");

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
                  "format_string printf",
                  "format_string(format, a, ...)",
                  "As Java's `String.format`.",
                  "format_string('%s-%03d', 'a', 7)",
                  "a-007",
                  FormattingBuiltins::formatString)
              .inJava("Object format, Column... values"),
          define(
              "format_number",
              "format_number(x, places)",
              "With commas between thousands, and some places after the point; or by a pattern of Java's `DecimalFormat`.",
              "format_number(1234.567, 2)",
              "1,234.57",
              FormattingBuiltins::formatNumber),
          define(
              "to_char to_varchar",
              "to_char(x, format)",
              "A number by a format of `9`, `0`, `,`, `.`, `$`, `S`, `MI` and `PR`; a time as `date_format` does; bytes as `hex`, `base64` or `utf-8`.",
              "to_char(-1234.5, '9,999.00S')",
              "1,234.50-",
              FormattingBuiltins::toText),
          define(
              "to_number",
              "to_number(s, format)",
              "Reads a decimal by such a format.",
              "to_number('$1,234', '$9,999')",
              "1234",
              FormattingBuiltins::toNumber),
          define(
              "try_to_number",
              "try_to_number(s, format)",
              "The same, or null if it does not fit.",
              "try_to_number('1234', '99')",
              "null",
              FormattingBuiltins::toNumber),
          define(
                  "bin",
                  "bin(n)",
                  "A bigint in binary.",
                  "bin(5)",
                  "101",
                  call ->
                      call.boxed(
                          STRING,
                          (rows, row) -> Long.toBinaryString(rows.longs(0)[row]),
                          call.arguments(Primitive.BIGINT)))
              .inJava(OR_BY_NAME),
          define(
              "conv",
              "conv(s, from, to)",
              "A number of 64 bits in another base, from 2 to 36. It has a sign only if `to` is negative.",
              "conv('ff', 16, 10)",
              "255",
              call ->
                  call.boxed(
                      STRING,
                      (rows, row) ->
                          convert(
                              rows.string(0, row).trim(),
                              rows.integer(1, row),
                              rows.integer(2, row)),
                      call.arguments(STRING, INT, INT))));

  private FormattingBuiltins() {}

  private static KernelNode formatString(CallSite call) {
    List<KernelNode> inputs = call.takes(1, CallSite.ANY_NUMBER).arguments();
    inputs.set(0, call.argument(0, STRING));
    inputs.replaceAll(
        input ->
            input.type().isNumeric() || input.type() == Primitive.BOOLEAN
                ? input
                : call.cast(input, STRING));
    CompiledArgument<Long> padding =
        new CompiledArgument<>(
            call,
            inputs.get(0),
            format ->
                (long)
                    SIZES
                        .matcher(format)
                        .results()
                        .mapToDouble(
                            sizes ->
                                Double.parseDouble("0" + sizes.group(1))
                                    + Double.parseDouble("0" + sizes.group(2)))
                        .sum());
    return call.inspecting(
        STRING,
        rows ->
            rows.propagateNulls(0)
                .eachValue(
                    row -> {
                      rows.reserve(row, padding.at(rows.bytes(0), row), 1);
                      try {
                        return String.format(
                            Locale.US,
                            rows.string(0, row),
                            rows.arguments().stream()
                                .skip(1)
                                .map(argument -> argument.value(row))
                                .toArray());
                      } catch (IllegalFormatException e) {
                        throw new IllegalArgumentException(
                            "the format does not fit the values: " + e.getMessage(), e);
                      }
                    }),
        inputs.toArray(new KernelNode[0]));
  }

  private static KernelNode formatNumber(CallSite call) {
    KernelNode number =
        call.takes(2).type(0).isNumeric() ? call.argument(0) : call.argument(0, Primitive.DOUBLE);
    if (call.type(1) == STRING) {
      CompiledArgument<DecimalFormat> formats =
          new CompiledArgument<>(call, call.argument(1), FormattingBuiltins::decimalFormat);
      return call.boxed(
          STRING,
          (rows, row) -> formats.at(rows.bytes(1), row).format(rows.argument(0).value(row)),
          number,
          call.argument(1));
    }
    DecimalFormat format = decimalFormat("");
    return call.boxed(
        STRING,
        (rows, row) -> {
          int places = rows.integer(1, row);
          rows.reserve(row, places, 1);
          format.setMinimumFractionDigits(places);
          format.setMaximumFractionDigits(places);
          return places < 0 ? null : format.format(rows.argument(0).value(row));
        },
        number,
        call.argument(1, INT));
  }

  private static DecimalFormat decimalFormat(String pattern) {
    try {
      return new DecimalFormat(
          pattern.isEmpty() ? "#,##0" : pattern, DecimalFormatSymbols.getInstance(Locale.US));
    } catch (IllegalArgumentException e) {
      throw new SegueException(
          "`" + pattern + "` is not a pattern for numbers. Write one such as `#,##0.00`.", e);
    }
  }

  private static KernelNode toText(CallSite call) {
    DataType type = call.takes(2).type(0);
    if (Coercion.isTime(type)) {
      return TimeText.format(call);
    }
    if (type == Primitive.BINARY) {
      return BytesBuiltins.toText(call);
    }
    NumberPicture picture = picture(call);
    DataType exact = type.isNumeric() && !type.isFloating() ? type : new DecimalType(30, 15);
    return call.boxed(
        STRING, (rows, row) -> picture.format(rows.decimal(0, row)), call.argument(0, exact));
  }

  private static KernelNode toNumber(CallSite call) {
    NumberPicture picture = picture(call.takes(2));
    return call.boxed(
        picture.type(),
        (rows, row) -> picture.parse(rows.string(0, row)),
        call.argument(0, STRING));
  }

  private static NumberPicture picture(CallSite call) {
    String format = call.constantText(1, "a format in quotes");
    try {
      return new NumberPicture(format);
    } catch (SegueException e) {
      throw call.error(e.detail());
    }
  }

  /** It reads digits up to the first character that is none. */
  private static @Nullable String convert(String text, int from, int to) {
    int radix = Math.abs(to);
    if (text.isEmpty()
        || Math.min(from, radix) < Character.MIN_RADIX
        || Math.max(from, radix) > Character.MAX_RADIX) {
      return null;
    }
    boolean negative = text.startsWith("-");
    int start = negative ? 1 : 0;
    int end = start;
    while (end < text.length()
        && text.charAt(end) < 0x80
        && Character.digit(text.charAt(end), from) >= 0) {
      end++;
    }
    long value;
    try {
      value = Long.parseUnsignedLong("0" + text.substring(start, end), from);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("it overflows 64 bits", e);
    }
    String digits =
        to > 0
            ? Long.toUnsignedString(!negative ? value : value < 0 ? -1 : -value, radix)
            : (negative || value < 0 ? "-" : "")
                + Long.toUnsignedString(value < 0 ? -value : value, radix);
    return digits.toUpperCase(Locale.ROOT);
  }
}
