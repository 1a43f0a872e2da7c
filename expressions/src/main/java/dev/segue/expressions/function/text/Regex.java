package dev.segue.expressions.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.expressions.kernel.ValueText;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.BytesVector;
import java.util.concurrent.CancellationException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A user's regular expression, applied to the first argument. One that runs away on a value fails
 * rather than hangs.
 */
public final class Regex {
  private static final long MOST_STEPS = 50_000_000;
  private static final long MORE_STEPS_PER_CHARACTER = 100;

  private final Matcher matcher;
  private final Subject subject = new Subject();
  private final RequiredText required;

  public Regex(String source) {
    try {
      matcher = Pattern.compile(source).matcher("");
    } catch (PatternSyntaxException e) {
      throw new SegueException(
          "`" + source + "` is not a regular expression: " + e.getDescription(), e);
    }
    required = RequiredText.of(source);
  }

  boolean find(KernelCall rows, int row) {
    int skippable = required.skippable(rows.bytes(0), row);
    if (skippable == RequiredText.ABSENT) {
      return false;
    }
    reset(rows, row);
    // Only in ASCII are bytes and characters the same.
    return next(rows, row, subject.decoded == null ? skippable : 0);
  }

  /** The third argument is the group. */
  void extract(KernelCall rows, int row, ByteWriter out) {
    if (find(rows, row)) {
      writeGroup(rows, row, out);
    }
  }

  /** The third argument is the group. */
  void extractAll(KernelCall rows, int row, BytesBuilder groups) {
    ByteWriter group = new ByteWriter(16);
    for (boolean found = find(rows, row); found; found = next(rows, row)) {
      group.resize(0);
      writeGroup(rows, row, group);
      groups.append(group.array(), 0, group.size());
    }
  }

  long count(KernelCall rows, int row) {
    long count = 0;
    for (boolean found = find(rows, row); found; found = next(rows, row)) {
      count++;
    }
    return count;
  }

  /** Where the first match starts, from 1; or 0. */
  long position(KernelCall rows, int row) {
    return find(rows, row) ? subject.subSequence(0, matcher.start()).codePoints().count() + 1 : 0;
  }

  /** Writes the first match. The result is null if there is none, or it is empty. */
  void firstMatch(KernelCall rows, int row, ByteWriter out) {
    if (find(rows, row) && matcher.end() > matcher.start()) {
      subject.write(matcher.start(), matcher.end(), out);
    } else {
      rows.setNull(row);
    }
  }

  private void writeGroup(KernelCall rows, int row, ByteWriter out) {
    long group = rows.longs(2)[row];
    if (group < 0 || group > matcher.groupCount()) {
      rows.fail(
          row, "the regular expression has no group " + group + ". Group 0 is the whole match.");
    } else if (matcher.start((int) group) >= 0) {
      subject.write(matcher.start((int) group), matcher.end((int) group), out);
    }
  }

  /** The third argument is the replacement, and the fourth the position to start at. */
  void replace(KernelCall rows, int row, ByteWriter out) {
    reset(rows, row);
    long position = rows.longs(3)[row];
    if (position < 1) {
      rows.fail(row, "the position must be 1 or more");
      return;
    } else if (position > 1 && position > subject.length()) {
      Utf8Ranges.write(rows.bytes(0), row, out);
      return;
    }
    matcher.region((int) position - 1, subject.length());
    if (!next(rows, row)) {
      Utf8Ranges.write(rows.bytes(0), row, out);
      return;
    }
    String replacement = rows.bytes(2).string(row);
    StringBuilder result = new StringBuilder();
    try {
      do {
        matcher.appendReplacement(result, replacement);
        rows.checkLength(row, result.length());
      } while (next(rows, row));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      rows.fail(
          row,
          "the replacement is wrong: "
              + e.getMessage()
              + ". Put a backslash before a plain `$` or backslash.");
    }
    ValueText.write(matcher.appendTail(result).toString(), out);
  }

  /** Splits one value on behalf of a row, into at most {@code limit} parts if that is positive. */
  public void split(
      KernelCall rows, int row, BytesVector text, int position, long limit, BytesBuilder parts) {
    long cuts = limit > 0 ? limit - 1 : Long.MAX_VALUE;
    byte[] plain = required.ifWhole();
    if (plain != null) {
      splitPlain(text, position, plain, cuts, parts);
      return;
    }
    subject.reset(text, position);
    matcher.reset(subject);
    int start = 0;
    while (cuts > 0 && next(rows, row)) {
      if (matcher.end() > 0) {
        parts.append(subject.subSequence(start, matcher.start()));
        start = matcher.end();
        cuts--;
      }
    }
    parts.append(subject.subSequence(start, subject.length()));
  }

  /** An empty delimiter cuts between characters. */
  private static void splitPlain(
      BytesVector text, int row, byte[] delimiter, long cuts, BytesBuilder parts) {
    byte[] data = text.data();
    int start = text.start(row);
    int end = Utf8Ranges.end(text, row);
    for (long cut = 0; cut < cuts; cut++) {
      int found =
          delimiter.length == 0
              ? Utf8Ranges.skip(data, start, end, 1)
              : Utf8Ranges.indexOf(data, start, end, delimiter, 0, delimiter.length);
      if (found < 0 || found == end) {
        break;
      }
      parts.append(data, start, found - start);
      start = found + delimiter.length;
    }
    parts.append(data, start, end - start);
  }

  private void reset(KernelCall rows, int row) {
    subject.reset(rows.bytes(0), row);
    matcher.reset(subject);
  }

  private boolean next(KernelCall rows, int row) {
    return next(rows, row, 0);
  }

  /** Goes on after the last match, or starts again after some characters. */
  private boolean next(KernelCall rows, int row, int skipped) {
    try {
      return skipped == 0 ? matcher.find() : matcher.find(skipped);
    } catch (CancellationException | StackOverflowError e) {
      String limit = e instanceof StackOverflowError ? "the stack's depth" : MOST_STEPS + " steps";
      rows.fail(
          row,
          "the regular expression backtracks too much, and passes the limit of "
              + limit
              + ". Avoid a repeat inside a repeat, such as `(a+)+` or `(a|b)*`.");
      return false;
    }
  }

  /** A value's characters, read in place if they are ASCII. It counts the matcher's steps. */
  private static final class Subject implements CharSequence {
    private byte[] data = {};
    private int start;
    private int length;
    private @Nullable String decoded;
    private long stepsLeft;

    void reset(BytesVector text, int row) {
      data = text.data();
      start = text.start(row);
      decoded =
          Utf8Ranges.isAscii(data, start, Utf8Ranges.end(text, row)) ? null : text.string(row);
      length = decoded == null ? text.length(row) : decoded.length();
      stepsLeft = MOST_STEPS + MORE_STEPS_PER_CHARACTER * length;
    }

    void write(int from, int to, ByteWriter out) {
      if (decoded == null) {
        out.write(data, start + from, to - from);
      } else {
        ValueText.write(decoded.substring(from, to), out);
      }
    }

    @Override
    public int length() {
      return length;
    }

    @Override
    public char charAt(int index) {
      if (--stepsLeft < 0) {
        throw new CancellationException();
      }
      return decoded == null ? (char) data[start + index] : decoded.charAt(index);
    }

    @Override
    public String subSequence(int from, int to) {
      return decoded == null
          ? new String(data, start + from, to - from, UTF_8)
          : decoded.substring(from, to);
    }

    @Override
    public String toString() {
      return subSequence(0, length);
    }
  }
}
