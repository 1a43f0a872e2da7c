package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.Limits;
import dev.segue.spi.text.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A path into JSON text, with the results of Spark's {@code get_json_object}. One thread may use it
 * at a time.
 */
public final class JsonPath {
  private static final Pattern STEP =
      Pattern.compile("\\.([^.\\[]+)|\\['([^']+)']|\\[([0-9]{1,9})]|\\[\\*]");
  private static final int EVERY_ELEMENT = -1;

  /** A field by its name, or else an element by its index. */
  private static final class Step {
    private final byte @Nullable [] name;
    private final int index;

    Step(@Nullable String name, int index) {
      this.name = name == null ? null : name.getBytes(UTF_8);
      this.index = index;
    }
  }

  /** Whether a string that is found stands alone, or in an array of results. */
  private enum Style {
    BARE,
    QUOTED,
    /** Quoted, and with the elements of an array as results of their own. */
    FLATTENED
  }

  private final List<Step> steps;
  private final JsonScanner in = new JsonScanner();
  private int openArrays;

  private JsonPath(List<Step> steps) {
    this.steps = steps;
  }

  /** Reads a path such as {@code $.a[0]}, or gives nothing if it is not one. */
  public static Optional<JsonPath> parse(String path) {
    if (!path.startsWith("$")) {
      return Optional.empty();
    }
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    for (int position = 1; position < path.length(); position = step.end()) {
      if (steps.size() == Limits.NESTING_LEVELS
          || !step.region(position, path.length()).lookingAt()) {
        return Optional.empty();
      }
      steps.add(
          new Step(
              step.group(1) == null ? step.group(2) : step.group(1),
              step.group(3) == null ? EVERY_ELEMENT : Integer.parseInt(step.group(3))));
    }
    return Optional.of(new JsonPath(steps));
  }

  /**
   * Writes what the path leads to. If there is nothing, or the JSON is bad, it writes nothing and
   * gives false.
   */
  public boolean extract(byte[] bytes, int start, int length, ByteWriter out) {
    int before = out.size();
    openArrays = 0;
    in.reset(bytes, start, start + length);
    try {
      return follow(0, Style.BARE, out);
    } catch (BadJson e) {
      out.resize(before);
      return false;
    }
  }

  /** Passes one value, and says whether the steps from this one on found anything in it. */
  private boolean follow(int depth, Style style, ByteWriter out) {
    if (depth == steps.size()) {
      if (style == Style.BARE && in.peek() == '"') {
        in.scanString();
        out.write(in.text, in.textStart, in.textLength);
      } else if (style == Style.FLATTENED && in.peek() == '[') {
        return followEach(depth, style, out) > 0;
      } else {
        copy(depth, out);
      }
      return true;
    }
    Step step = steps.get(depth);
    if (step.name != null && in.peek() == '{') {
      return followField(step.name, depth, style, out);
    } else if (step.name == null && in.peek() == '[') {
      return step.index == EVERY_ELEMENT
          ? followAll(depth, style, out)
          : followElement(step.index, depth, style, out);
    }
    in.skipValue(depth);
    return false;
  }

  private boolean followField(byte[] name, int depth, Style style, ByteWriter out) {
    boolean found = false;
    for (boolean more = in.enter('}'); more; more = in.proceed('}')) {
      in.scanName();
      if (!found
          && Arrays.equals(
              name, 0, name.length, in.text, in.textStart, in.textStart + in.textLength)
          && in.peek() != 'n') {
        found = follow(depth + 1, style, out);
      } else {
        in.skipValue(depth);
      }
    }
    return found;
  }

  private boolean followElement(int index, int depth, Style style, ByteWriter out) {
    boolean beforeAll = takesAll(depth + 1);
    boolean found = false;
    int position = 0;
    for (boolean more = in.enter(']'); more; more = in.proceed(']')) {
      if (position++ == index) {
        found = follow(depth + 1, beforeAll ? Style.QUOTED : style, out);
      } else {
        in.skipValue(depth);
      }
    }
    return found;
  }

  private boolean takesAll(int depth) {
    return depth < steps.size()
        && steps.get(depth).name == null
        && steps.get(depth).index == EVERY_ELEMENT;
  }

  private boolean followAll(int depth, Style style, ByteWriter out) {
    boolean twice = takesAll(depth + 1);
    int start = out.size();
    out.writeByte('[');
    int found =
        twice
            ? followEach(depth + 2, Style.FLATTENED, out)
            : followEach(depth + 1, Style.QUOTED, out);
    if (found == 0 || (found == 1 && style == Style.BARE && !twice)) {
      // A single result is written without brackets.
      System.arraycopy(out.array(), start + 1, out.array(), start, out.size() - start - 1);
      out.resize(out.size() - 1);
    } else {
      out.writeByte(']');
    }
    return found > 0;
  }

  /**
   * Follows the steps in each element of an array, with commas between the results, and counts
   * them.
   */
  private int followEach(int depth, Style style, ByteWriter out) {
    if (++openArrays > Limits.NESTING_LEVELS) {
      throw in.expected("less nesting");
    }
    int found = 0;
    for (boolean more = in.enter(']'); more; more = in.proceed(']')) {
      int before = out.size();
      if (found > 0) {
        out.writeByte(',');
      }
      if (follow(depth, style, out)) {
        found++;
      } else {
        out.resize(before);
      }
    }
    openArrays--;
    return found;
  }

  /** Copies a value without its spaces, and with its strings and fractions in their usual form. */
  private void copy(int depth, ByteWriter out) {
    int first = in.peek();
    int start = in.position;
    if (first == '"') {
      in.scanString();
      JsonStrings.quote(in.text, in.textStart, in.textLength, out);
    } else if ((first == '{' || first == '[') && depth < Limits.NESTING_LEVELS) {
      copyNested(first, depth + 1, out);
    } else {
      in.skipValue(depth);
      boolean fraction = false;
      for (int i = start; first <= '9' && i < in.position; i++) {
        fraction |= in.bytes[i] == '.' || in.bytes[i] == 'e' || in.bytes[i] == 'E';
      }
      if (fraction) {
        Numbers.formatDouble(Numbers.parseDouble(in.bytes, start, in.position - start), out);
      } else {
        out.write(in.bytes, start, in.position - start);
      }
    }
  }

  private void copyNested(int opening, int depth, ByteWriter out) {
    char closing = opening == '{' ? '}' : ']';
    out.writeByte(opening);
    int empty = out.size();
    for (boolean more = in.enter(closing); more; more = in.proceed(closing)) {
      if (out.size() > empty) {
        out.writeByte(',');
      }
      if (opening == '{') {
        in.scanName();
        JsonStrings.quote(in.text, in.textStart, in.textLength, out);
        out.writeByte(':');
      }
      copy(depth, out);
    }
    out.writeByte(closing);
  }
}
