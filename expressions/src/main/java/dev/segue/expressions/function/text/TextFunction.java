package dev.segue.expressions.function.text;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.FunctionDescription;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.expressions.kernel.ValueText;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.util.Locale;

/** Functions of strings. Positions and lengths count code points, from one. */
public enum TextFunction implements FunctionDefinition {
  LENGTH(
      "length char_length character_length len",
      "length(s)",
      "The number of characters, or of bytes for binary.",
      "length('naïve')",
      "5"),
  LOWER("lower lcase", "lower(s)", "In lower case.", "lower('ÄB')", "äb"),
  UPPER("upper ucase", "upper(s)", "In upper case.", "upper('straße')", "STRASSE"),
  TRIM(
      "trim",
      "trim([characters from] s)",
      "Without spaces, or the given characters, at either end.",
      "trim('x' from 'xxaxx')",
      "a"),
  LTRIM("ltrim", "ltrim([characters,] s)", "The same, at the start.", "ltrim('0', '0070')", "70"),
  RTRIM("rtrim", "rtrim([characters,] s)", "The same, at the end.", "rtrim('a  ')", "a"),
  SUBSTRING(
      "substring substr",
      "substring(s, position[, length])",
      "A piece. A negative position counts from the end.",
      "substring('stream', -3, 2)",
      "ea"),
  LEFT("left", "left(s, length)", "The first characters.", "left('stream', 3)", "str"),
  RIGHT("right", "right(s, length)", "The last characters.", "right('stream', 3)", "eam"),
  CONCAT(
      "concat ||",
      "concat(a, ...), a || b",
      "Joins strings, binary values or arrays; null if any is null.",
      "'id-' || 7",
      "id-7"),
  CONCAT_WS(
      "concat_ws",
      "concat_ws(separator, a, ...)",
      "Joins strings and arrays of strings, passing over nulls.",
      "concat_ws('-', 'a', null, array('b', 'c'))",
      "a-b-c"),
  REPLACE(
      "replace",
      "replace(s, search[, replacement])",
      "Replaces, or removes, each occurrence.",
      "replace('a.b.c', '.', '/')",
      "a/b/c"),
  SPLIT_PART(
      "split_part",
      "split_part(s, delimiter, n)",
      "The nth part, or an empty string. A negative `n` counts from the end.",
      "split_part('a.b.c', '.', -1)",
      "c"),
  INSTR(
      "instr",
      "instr(s, search)",
      "The position of the first occurrence, or 0.",
      "instr('stream', 'ea')",
      "4"),
  CONTAINS(
      "contains", "contains(s, search)", "Whether it occurs.", "contains('stream', 're')", "true"),
  STARTSWITH(
      "startswith",
      "startswith(s, prefix)",
      "Whether it starts so.",
      "startswith('stream', 'St')",
      "false"),
  ENDSWITH(
      "endswith", "endswith(s, suffix)", "Whether it ends so.", "endswith('stream', 'am')", "true"),
  LPAD(
      "lpad",
      "lpad(s, length[, padding])",
      "Pads at the start, or cuts, to a length.",
      "lpad(42, 5, '0')",
      "00042"),
  RPAD(
      "rpad",
      "rpad(s, length[, padding])",
      "Pads at the end, or cuts, to a length.",
      "rpad('a', 4, 'xy')",
      "axyx");

  private static final DataType STRING = Primitive.STRING;

  @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
  private final FunctionDescription description;

  TextFunction(String names, String signature, String summary, String example, String result) {
    description = new FunctionDescription(names, signature, summary, example, result);
  }

  @Override
  public FunctionDescription description() {
    return description;
  }

  @Override
  public KernelNode bind(CallSite call) {
    return switch (this) {
      case LENGTH ->
          call.total(
              Primitive.INT,
              rows -> rows.eachLong(row -> Substrings.length(rows.bytes(0), row)),
              textOrBytes(call.takes(1)));
      case LOWER, UPPER -> call.total(STRING, this::changeCase, call.arguments(STRING));
      case TRIM, LTRIM, RTRIM -> trim(call.takes(1, 2));
      case SUBSTRING ->
          piece(
              call.takes(2, 3),
              Substrings::substring,
              call.argument(1, Primitive.INT),
              call.argumentOr(2, Primitive.INT, Integer.MAX_VALUE));
      case LEFT ->
          piece(
              call.takes(2),
              Substrings::substring,
              Constant.of(Primitive.INT, 1),
              call.argument(1, Primitive.INT));
      case RIGHT -> call.total(STRING, Substrings::right, call.arguments(STRING, Primitive.INT));
      case CONCAT -> Concatenation.concat(call);
      case CONCAT_WS -> Concatenation.withSeparator(call);
      case REPLACE ->
          call.partial(
              STRING,
              TextFunction::replace,
              call.takes(2, 3).argument(0, STRING),
              call.argument(1, STRING),
              call.argumentOr(2, STRING, ""));
      case SPLIT_PART ->
          call.partial(
              STRING, Substrings::splitPart, call.arguments(STRING, STRING, Primitive.INT));
      case INSTR ->
          call.total(Primitive.INT, TextFunction::position, call.arguments(STRING, STRING));
      case CONTAINS, STARTSWITH, ENDSWITH ->
          call.total(Primitive.BOOLEAN, this::search, call.arguments(STRING, STRING));
      case LPAD, RPAD -> pad(call.takes(2, 3));
    };
  }

  static KernelNode lowerCase(CallSite call, KernelNode text) {
    return call.total(STRING, LOWER::changeCase, text);
  }

  private static KernelNode textOrBytes(CallSite call) {
    return call.type(0) == Primitive.BINARY ? call.argument(0) : call.argument(0, STRING);
  }

  private static KernelNode piece(
      CallSite call, FunctionKernel.Body body, KernelNode position, KernelNode length) {
    KernelNode text = textOrBytes(call);
    return call.total(text.type(), body, text, position, length);
  }

  private Vector changeCase(KernelCall rows) {
    BytesVector text = rows.bytes(0);
    byte[] data = text.data();
    int firstChanged = this == LOWER ? 'A' : 'a';
    return rows.eachText(
        (row, out) -> {
          int start = text.start(row);
          int length = text.length(row);
          if (!Utf8Ranges.isAscii(data, start, start + length)) {
            ValueText.write(
                this == LOWER
                    ? text.string(row).toLowerCase(Locale.ROOT)
                    : text.string(row).toUpperCase(Locale.ROOT),
                out);
            return;
          }
          byte[] target = out.reserve(length);
          int at = out.size();
          for (int i = 0; i < length; i++) {
            int letter = data[start + i] - firstChanged;
            target[at + i] = (byte) (data[start + i] ^ ((~letter & (letter - 26)) >> 31 & 0x20));
          }
          out.resize(at + length);
        });
  }

  private KernelNode trim(CallSite call) {
    KernelNode characters = call.size() == 2 ? call.argument(0, STRING) : Constant.of(STRING, " ");
    return call.total(
        STRING,
        rows -> rows.eachSlice(rows.bytes(0), row -> trimmed(rows.bytes(0), rows.bytes(1), row)),
        call.argument(call.size() - 1, STRING),
        characters);
  }

  private long trimmed(BytesVector text, BytesVector characters, int row) {
    byte[] data = text.data();
    int start = text.start(row);
    int end = Utf8Ranges.end(text, row);
    while (this != RTRIM
        && start < end
        && isAmong(characters, row, data, start, Utf8Ranges.skip(data, start, end, 1))) {
      start = Utf8Ranges.skip(data, start, end, 1);
    }
    while (this != LTRIM
        && start < end
        && isAmong(characters, row, data, Utf8Ranges.previous(data, start, end), end)) {
      end = Utf8Ranges.previous(data, start, end);
    }
    return KernelCall.slice(start, end);
  }

  private static boolean isAmong(BytesVector characters, int row, byte[] data, int start, int end) {
    return Utf8Ranges.indexOf(
            characters.data(),
            characters.start(row),
            Utf8Ranges.end(characters, row),
            data,
            start,
            end)
        >= 0;
  }

  private static Vector replace(KernelCall rows) {
    BytesVector text = rows.bytes(0);
    BytesVector search = rows.bytes(1);
    return rows.eachText(
        (row, out) -> {
          int position = text.start(row);
          int end = Utf8Ranges.end(text, row);
          int opening = out.size();
          while (search.length(row) > 0) {
            int found = Utf8Ranges.indexOf(text.data(), position, end, search, row);
            if (found < 0) {
              break;
            }
            out.write(text.data(), position, found - position);
            Utf8Ranges.write(rows.bytes(2), row, out);
            rows.checkLength(row, out.size() - opening);
            position = found + search.length(row);
          }
          out.write(text.data(), position, end - position);
        });
  }

  private static Vector position(KernelCall rows) {
    BytesVector text = rows.bytes(0);
    return rows.eachLong(
        row -> {
          int found =
              Utf8Ranges.indexOf(
                  text.data(), text.start(row), Utf8Ranges.end(text, row), rows.bytes(1), row);
          return found < 0
              ? 0
              : 1L + Utf8Ranges.countCodePoints(text.data(), text.start(row), found);
        });
  }

  private Vector search(KernelCall rows) {
    BytesVector text = rows.bytes(0);
    BytesVector wanted = rows.bytes(1);
    return rows.eachBoolean(
        row -> {
          int start = text.start(row);
          int spare = text.length(row) - wanted.length(row);
          if (this == CONTAINS) {
            return Utf8Ranges.indexOf(text.data(), start, Utf8Ranges.end(text, row), wanted, row)
                >= 0;
          }
          return spare >= 0
              && Utf8Ranges.matchesAt(
                  text.data(), this == STARTSWITH ? start : start + spare, wanted, row);
        });
  }

  private KernelNode pad(CallSite call) {
    boolean binary =
        call.type(0) == Primitive.BINARY && (call.size() == 2 || call.type(2) == Primitive.BINARY);
    DataType type = binary ? Primitive.BINARY : STRING;
    return call.partial(
        type,
        rows -> rows.eachText((row, out) -> pad(rows, row, out)),
        call.argument(0, type),
        call.argument(1, Primitive.INT),
        call.argumentOr(2, type, binary ? new byte[1] : " "));
  }

  private void pad(KernelCall rows, int row, ByteWriter out) {
    BytesVector text = rows.bytes(0);
    BytesVector padding = rows.bytes(2);
    long length = rows.longs(1)[row];
    int unit = Substrings.length(padding, row);
    if (this == RPAD) {
      Substrings.writeFirst(text, row, length, out);
    }
    long missing = unit == 0 ? 0 : length - Substrings.length(text, row);
    rows.checkLength(row, missing);
    for (; missing > 0; missing -= unit) {
      Substrings.writeFirst(padding, row, missing, out);
    }
    if (this == LPAD) {
      Substrings.writeFirst(text, row, length, out);
    }
  }
}
