package dev.segue.expressions.function.text;

import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;

/** Cuts strings by their characters, and binary values by their bytes. */
final class Substrings {
  private Substrings() {}

  static int length(BytesVector text, int row) {
    return text.type() == Primitive.BINARY
        ? text.length(row)
        : Utf8Ranges.countCodePoints(text.data(), text.start(row), Utf8Ranges.end(text, row));
  }

  static void writeFirst(BytesVector text, int row, long count, ByteWriter out) {
    int start = text.start(row);
    out.write(text.data(), start, skip(text, row, start, count) - start);
  }

  /** The body of one call of {@code substring}. */
  static FunctionKernel.Body substring() {
    CharacterIndex index = new CharacterIndex();
    return rows -> substring(rows, index);
  }

  private static Vector substring(KernelCall rows, CharacterIndex index) {
    BytesVector text = rows.bytes(0);
    long[] positions = rows.longs(1);
    long[] lengths = rows.longs(2);
    boolean isBinary = text.type() == Primitive.BINARY;
    return rows.eachSlice(
        text,
        row -> {
          long first =
              positions[row] < 0
                  ? (isBinary ? text.length(row) : index.length(text, row)) + positions[row]
                  : Math.max(0, positions[row] - 1);
          int start =
              isBinary ? skip(text, row, text.start(row), first) : index.after(text, row, first);
          return KernelCall.slice(start, skip(text, row, start, lengths[row] + Math.min(0, first)));
        });
  }

  /** The body of one call of {@code right}. */
  static FunctionKernel.Body right() {
    CharacterIndex index = new CharacterIndex();
    return rows -> {
      BytesVector text = rows.bytes(0);
      return rows.eachSlice(
          text,
          row ->
              KernelCall.slice(
                  index.after(text, row, index.length(text, row) - rows.longs(1)[row]),
                  Utf8Ranges.end(text, row)));
    };
  }

  static Vector upToDelimiter(KernelCall rows) {
    BytesVector text = rows.bytes(0);
    BytesVector delimiter = rows.bytes(1);
    return rows.eachSlice(
        text,
        row -> {
          int start = text.start(row);
          int end = Utf8Ranges.end(text, row);
          int last = end - delimiter.length(row);
          int count = rows.integer(2, row);
          if (count == 0 || last == end) {
            return KernelCall.slice(start, start);
          }
          int step = Integer.signum(count);
          for (int i = count > 0 ? start : last; i >= start && i <= last; i += step) {
            count -= Utf8Ranges.matchesAt(text.data(), i, delimiter, row) ? step : 0;
            if (count == 0) {
              return step > 0
                  ? KernelCall.slice(start, i)
                  : KernelCall.slice(i + delimiter.length(row), end);
            }
          }
          return KernelCall.slice(start, end);
        });
  }

  /** {@code instr}, with a start and the number of the occurrence. */
  static long occurrence(KernelCall rows, int row) {
    BytesVector text = rows.bytes(0);
    BytesVector search = rows.bytes(1);
    int start = rows.integer(2, row);
    int left = rows.integer(3, row);
    long first = start > 0 ? start - 1L : (long) length(text, row) + start;
    if (left < 1) {
      return rows.fail(row, "the occurrence must be 1 or more");
    }
    if (start == 0 || search.length(row) == 0) {
      return start == 0 ? 0 : 1;
    }
    int last = Utf8Ranges.end(text, row) - search.length(row);
    int from = first < 0 ? -1 : skip(text, row, text.start(row), first);
    for (int i = start > 0 ? from : Math.min(from, last);
        i >= text.start(row) && i <= last;
        i += Integer.signum(start)) {
      if (Utf8Ranges.matchesAt(text.data(), i, search, row) && --left == 0) {
        return 1L + Utf8Ranges.countCodePoints(text.data(), text.start(row), i);
      }
    }
    return 0;
  }

  static Vector overlay(KernelCall rows) {
    BytesVector text = rows.bytes(0);
    return rows.eachText(
        (row, out) -> {
          long position = rows.longs(2)[row];
          long rest =
              position + (rows.longs(3)[row] < 0 ? length(rows.bytes(1), row) : rows.longs(3)[row]);
          int start =
              skip(text, row, text.start(row), rest < 0 ? length(text, row) + rest : rest - 1);
          writeFirst(text, row, position - 1, out);
          Utf8Ranges.write(rows.bytes(1), row, out);
          out.write(text.data(), start, Utf8Ranges.end(text, row) - start);
        });
  }

  static Vector splitPart(KernelCall rows) {
    BytesVector text = rows.bytes(0);
    BytesVector delimiter = rows.bytes(1);
    return rows.eachSlice(
        text,
        row -> {
          long wanted = rows.longs(2)[row];
          if (wanted == 0) {
            return rows.fail(row, "there is no part 0: the first is 1, and the last is -1");
          }
          long index = wanted > 0 ? wanted - 1 : countParts(text, delimiter, row) + wanted;
          int start = text.start(row);
          int end = Utf8Ranges.end(text, row);
          for (; index > 0 && start <= end; index--) {
            start = endOfPart(text, delimiter, row, start) + Math.max(1, delimiter.length(row));
          }
          return index < 0 || start > end
              ? KernelCall.slice(end, end)
              : KernelCall.slice(start, endOfPart(text, delimiter, row, start));
        });
  }

  private static int countParts(BytesVector text, BytesVector delimiter, int row) {
    int count = 0;
    for (int start = text.start(row); start <= Utf8Ranges.end(text, row); count++) {
      start = endOfPart(text, delimiter, row, start) + Math.max(1, delimiter.length(row));
    }
    return count;
  }

  private static int endOfPart(BytesVector text, BytesVector delimiter, int row, int start) {
    int end = Utf8Ranges.end(text, row);
    int found =
        delimiter.length(row) == 0
            ? -1
            : Utf8Ranges.indexOf(text.data(), start, end, delimiter, row);
    return found < 0 ? end : found;
  }

  private static int skip(BytesVector text, int row, int from, long count) {
    int end = Utf8Ranges.end(text, row);
    if (count >= end - from) {
      return end;
    }
    return text.type() == Primitive.BINARY
        ? from + (int) Math.max(0, count)
        : Utf8Ranges.skip(text.data(), from, end, count);
  }
}
