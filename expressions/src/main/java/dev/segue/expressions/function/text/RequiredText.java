package dev.segue.expressions.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.vector.BytesVector;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Text that every match of a regular expression contains. Searching for its bytes is many times
 * quicker than trying the expression at each position.
 */
final class RequiredText {
  static final int ABSENT = -1;

  private static final int UNBOUNDED = Integer.MAX_VALUE;
  private static final RequiredText NONE = new RequiredText("", 0, false);

  /** What bytes that are not UTF-8 are read as, so that a search for its own would miss them. */
  private static final char REPLACEMENT = 0xfffd;

  /** Flags, quoting, back references and escapes of several characters are not looked into. */
  private static final Pattern OBSCURE =
      Pattern.compile("\\\\[^dDsSwWbBtnrAzZ\\p{Punct} ]|\\\\b\\{|\\(\\?[^:=!<>]|\\[\\^?]");

  private final byte[] text;

  /** The most characters that a match has before the text. */
  private final int mostBefore;

  private final boolean isWhole;

  private RequiredText(String text, int mostBefore, boolean isWhole) {
    this.text = text.getBytes(UTF_8);
    this.mostBefore = mostBefore;
    this.isWhole = isWhole;
  }

  /** The longest plain run outside any group of a valid expression. It may be empty. */
  static RequiredText of(String regex) {
    if (OBSCURE.matcher(regex).find()) {
      return NONE;
    }
    String best = "";
    int bestStart = 0;
    StringBuilder run = new StringBuilder();
    int runStart = 0;
    for (int at = 0; at < regex.length(); ) {
      if (regex.charAt(at) == '|') {
        return NONE;
      }
      int end = endOfItem(regex, at);
      boolean isRepeated = end < regex.length() && "*+?{".indexOf(regex.charAt(end)) >= 0;
      boolean breaksRun = isRepeated || !isPlain(regex, at, end);
      if (!breaksRun) {
        run.append(regex.charAt(end - 1));
      }
      if ((breaksRun || end == regex.length()) && run.length() > best.length()) {
        best = run.toString();
        bestStart = runStart;
      }
      if (breaksRun) {
        run.setLength(0);
        runStart = end;
      }
      at = end;
    }
    return new RequiredText(best, longestMatch(regex.substring(0, bestStart)), runStart == 0);
  }

  /** The text's bytes, if the expression matches nothing else. */
  byte @Nullable [] ifWhole() {
    return isWhole ? text : null;
  }

  /** How many of a value's first bytes no match can start in, or {@link #ABSENT} if it has none. */
  int skippable(BytesVector values, int row) {
    int start = values.start(row);
    int found =
        Utf8Ranges.indexOf(values.data(), start, start + values.length(row), text, 0, text.length);
    return found < 0 ? ABSENT : Math.max(0, found - start - mostBefore);
  }

  /** Without a repeat, an expression matches no more characters than it has. */
  private static int longestMatch(String regex) {
    return regex.chars().anyMatch(c -> "*+{".indexOf(c) >= 0) ? UNBOUNDED : regex.length();
  }

  private static boolean isPlain(String regex, int start, int end) {
    char last = regex.charAt(end - 1);
    return regex.charAt(start) == '\\'
        ? !Character.isLetter(last)
        : end == start + 1
            && !Character.isSurrogate(last)
            && last != REPLACEMENT
            && ".^$*+?".indexOf(last) < 0;
  }

  /** The end of the character, escape, class, count or group that starts at a position. */
  private static int endOfItem(String regex, int start) {
    return switch (regex.charAt(start)) {
      case '\\' -> start + 2;
      case '{' -> regex.indexOf('}', start) + 1;
      case '[' -> endOfClass(regex, start);
      case '(' -> {
        int at = start + 1;
        while (regex.charAt(at) != ')') {
          at = endOfItem(regex, at);
        }
        yield at + 1;
      }
      default -> start + 1;
    };
  }

  private static int endOfClass(String regex, int start) {
    int at = start + 1;
    while (regex.charAt(at) != ']') {
      at = regex.charAt(at) == '[' || regex.charAt(at) == '\\' ? endOfItem(regex, at) : at + 1;
    }
    return at + 1;
  }
}
