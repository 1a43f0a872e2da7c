package dev.segue.expressions.function.text;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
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
import java.util.List;
import java.util.Locale;

/** Functions of strings. Positions and lengths count code points, from one. */
public final class TextBuiltins {

  private static final DataType STRING = Primitive.STRING;

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "length char_length character_length len",
              "length(s)",
              "The number of characters, or of bytes for binary.",
              "length('naïve')",
              "5",
              call ->
                  call.total(
                      Primitive.INT,
                      rows -> rows.eachLong(row -> Substrings.length(rows.bytes(0), row)),
                      textOrBytes(call.takes(1)))),
          define(
              "lower lcase",
              "lower(s)",
              "In lower case.",
              "lower('ÄB')",
              "äb",
              call -> lowerCase(call, call.takes(1).argument(0, STRING))),
          define(
              "upper ucase",
              "upper(s)",
              "In upper case.",
              "upper('straße')",
              "STRASSE",
              call ->
                  call.total(
                      STRING, rows -> changeCase(rows, LetterCase.UPPER), call.arguments(STRING))),
          define(
                  "trim",
                  "trim([characters from] s)",
                  "Without spaces, or the given characters, at either end.",
                  "trim('x' from 'xxaxx')",
                  "a",
                  call -> trim(call.takes(1, 2), Side.BOTH))
              .inJava("Column s"),
          define(
                  "ltrim",
                  "ltrim([characters,] s)",
                  "The same, at the start.",
                  "ltrim('0', '0070')",
                  "70",
                  call -> trim(call.takes(1, 2), Side.START))
              .inJava("Column s"),
          define(
                  "rtrim",
                  "rtrim([characters,] s)",
                  "The same, at the end.",
                  "rtrim('a  ')",
                  "a",
                  call -> trim(call.takes(1, 2), Side.END))
              .inJava("Column s"),
          define(
              "substring substr",
              "substring(s, position[, length])",
              "A piece. A negative position counts from the end.",
              "substring('stream', -3, 2)",
              "ea",
              call ->
                  piece(
                      call.takes(2, 3),
                      Substrings.substring(),
                      call.argument(1, Primitive.INT),
                      call.argumentOr(2, Primitive.INT, Integer.MAX_VALUE))),
          define(
              "left",
              "left(s, length)",
              "The first characters.",
              "left('stream', 3)",
              "str",
              call ->
                  piece(
                      call.takes(2),
                      Substrings.substring(),
                      Constant.of(Primitive.INT, 1),
                      call.argument(1, Primitive.INT))),
          define(
              "right",
              "right(s, length)",
              "The last characters.",
              "right('stream', 3)",
              "eam",
              call ->
                  call.total(STRING, Substrings.right(), call.arguments(STRING, Primitive.INT))),
          define(
              "concat ||",
              "concat(a, ...), a || b",
              "Joins strings, binary values or arrays; null if any is null.",
              "'id-' || 7",
              "id-7",
              Concatenation::concat),
          define(
                  "concat_ws",
                  "concat_ws(separator, a, ...)",
                  "Joins strings and arrays of strings, passing over nulls.",
                  "concat_ws('-', 'a', null, array('b', 'c'))",
                  "a-b-c",
                  Concatenation::withSeparator)
              .inJava("Object separator, Column... values"),
          define(
              "replace",
              "replace(s, search[, replacement])",
              "Replaces, or removes, each occurrence.",
              "replace('a.b.c', '.', '/')",
              "a/b/c",
              call ->
                  call.partial(
                      STRING,
                      TextBuiltins::replace,
                      call.takes(2, 3).argument(0, STRING),
                      call.argument(1, STRING),
                      call.argumentOr(2, STRING, ""))),
          define(
              "split_part",
              "split_part(s, delimiter, n)",
              "The nth part, or an empty string. A negative `n` counts from the end.",
              "split_part('a.b.c', '.', -1)",
              "c",
              call ->
                  call.partial(
                      STRING,
                      Substrings::splitPart,
                      call.arguments(STRING, STRING, Primitive.INT))),
          define(
              "instr",
              "instr(s, search[, start[, n]])",
              "The position of the first or nth occurrence, or 0. A negative start searches back from the end.",
              "instr('stream', 'ea')",
              "4",
              call ->
                  call.takes(2, 4).size() == 2
                      ? call.total(
                          Primitive.INT, TextBuiltins::position, call.arguments(STRING, STRING))
                      : call.exact(
                          Primitive.INT,
                          Substrings::occurrence,
                          call.argument(0, STRING),
                          call.argument(1, STRING),
                          call.argument(2, Primitive.INT),
                          call.argumentOr(3, Primitive.INT, 1))),
          define(
              "contains",
              "contains(s, search)",
              "Whether it occurs.",
              "contains('stream', 're')",
              "true",
              call ->
                  call.total(
                      Primitive.BOOLEAN,
                      rows -> search(rows, Anchor.NONE),
                      call.arguments(STRING, STRING))),
          define(
              "startswith",
              "startswith(s, prefix)",
              "Whether it starts so.",
              "startswith('stream', 'St')",
              "false",
              call ->
                  call.total(
                      Primitive.BOOLEAN,
                      rows -> search(rows, Anchor.START),
                      call.arguments(STRING, STRING))),
          define(
              "endswith",
              "endswith(s, suffix)",
              "Whether it ends so.",
              "endswith('stream', 'am')",
              "true",
              call ->
                  call.total(
                      Primitive.BOOLEAN,
                      rows -> search(rows, Anchor.END),
                      call.arguments(STRING, STRING))),
          define(
              "lpad",
              "lpad(s, length[, padding])",
              "Pads at the start, or cuts, to a length.",
              "lpad(42, 5, '0')",
              "00042",
              call -> pad(call.takes(2, 3), Side.START)),
          define(
              "rpad",
              "rpad(s, length[, padding])",
              "Pads at the end, or cuts, to a length.",
              "rpad('a', 4, 'xy')",
              "axyx",
              call -> pad(call.takes(2, 3), Side.END)));

  private enum LetterCase {
    LOWER,
    UPPER
  }

  private enum Side {
    START,
    END,
    BOTH
  }

  private enum Anchor {
    START,
    END,
    NONE
  }

  private TextBuiltins() {}

  static KernelNode lowerCase(CallSite call, KernelNode text) {
    return call.total(STRING, rows -> changeCase(rows, LetterCase.LOWER), text);
  }

  private static KernelNode textOrBytes(CallSite call) {
    return call.type(0) == Primitive.BINARY ? call.argument(0) : call.argument(0, STRING);
  }

  private static KernelNode piece(
      CallSite call, FunctionKernel.Body body, KernelNode position, KernelNode length) {
    KernelNode text = textOrBytes(call);
    return call.total(text.type(), body, text, position, length);
  }

  private static Vector changeCase(KernelCall rows, LetterCase wanted) {
    BytesVector text = rows.bytes(0);
    byte[] data = text.data();
    int firstChanged = wanted == LetterCase.LOWER ? 'A' : 'a';
    return rows.eachText(
        (row, out) -> {
          int start = text.start(row);
          int length = text.length(row);
          if (!Utf8Ranges.isAscii(data, start, start + length)) {
            ValueText.write(
                wanted == LetterCase.LOWER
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

  private static KernelNode trim(CallSite call, Side side) {
    KernelNode characters = call.size() == 2 ? call.argument(0, STRING) : Constant.of(STRING, " ");
    return trim(call, side, call.argument(call.size() - 1, STRING), characters);
  }

  static KernelNode trimBoth(CallSite call, KernelNode text, KernelNode characters) {
    return trim(call, Side.BOTH, text, characters);
  }

  private static KernelNode trim(CallSite call, Side side, KernelNode text, KernelNode characters) {
    return call.total(
        STRING,
        rows ->
            rows.eachSlice(rows.bytes(0), row -> trimmed(rows.bytes(0), rows.bytes(1), row, side)),
        text,
        characters);
  }

  private static long trimmed(BytesVector text, BytesVector characters, int row, Side side) {
    byte[] data = text.data();
    int start = text.start(row);
    int end = Utf8Ranges.end(text, row);
    while (side != Side.END
        && start < end
        && isAmong(characters, row, data, start, Utf8Ranges.skip(data, start, end, 1))) {
      start = Utf8Ranges.skip(data, start, end, 1);
    }
    while (side != Side.START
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

  private static Vector search(KernelCall rows, Anchor anchor) {
    BytesVector text = rows.bytes(0);
    BytesVector wanted = rows.bytes(1);
    return rows.eachBoolean(
        row -> {
          int start = text.start(row);
          int spare = text.length(row) - wanted.length(row);
          if (anchor == Anchor.NONE) {
            return Utf8Ranges.indexOf(text.data(), start, Utf8Ranges.end(text, row), wanted, row)
                >= 0;
          }
          return spare >= 0
              && Utf8Ranges.matchesAt(
                  text.data(), anchor == Anchor.START ? start : start + spare, wanted, row);
        });
  }

  private static KernelNode pad(CallSite call, Side side) {
    boolean binary =
        call.type(0) == Primitive.BINARY && (call.size() == 2 || call.type(2) == Primitive.BINARY);
    DataType type = binary ? Primitive.BINARY : STRING;
    return call.partial(
        type,
        rows -> rows.eachText((row, out) -> pad(rows, row, side, out)),
        call.argument(0, type),
        call.argument(1, Primitive.INT),
        call.argumentOr(2, type, binary ? new byte[1] : " "));
  }

  private static void pad(KernelCall rows, int row, Side side, ByteWriter out) {
    BytesVector text = rows.bytes(0);
    BytesVector padding = rows.bytes(2);
    long length = rows.longs(1)[row];
    int unit = Substrings.length(padding, row);
    if (side == Side.END) {
      Substrings.writeFirst(text, row, length, out);
    }
    long missing = unit == 0 ? 0 : length - Substrings.length(text, row);
    rows.reserve(row, missing, 1);
    for (; missing > 0; missing -= unit) {
      Substrings.writeFirst(padding, row, missing, out);
    }
    if (side == Side.START) {
      Substrings.writeFirst(text, row, length, out);
    }
  }
}
