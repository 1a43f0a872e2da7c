package dev.segue.integration.cases;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a line of a script as a shell would: at blanks, with quotes, escapes and comments. */
final class Words {
  private static final Pattern PART =
      Pattern.compile("'([^']*)'|\"((?:[^\"\\\\]|\\\\.)*+)\"|\\\\(.)|([^\\s'\"\\\\#]+)");
  private static final Pattern WORD = Pattern.compile("\\G\\s*((?:" + PART.pattern() + ")++)");

  private Words() {}

  static List<String> of(String line) {
    List<String> words = new ArrayList<>();
    Matcher word = WORD.matcher(line);
    int end = 0;
    while (word.find()) {
      words.add(
          PART.matcher(word.group(1)).replaceAll(part -> Matcher.quoteReplacement(text(part))));
      end = word.end();
    }
    if (!line.substring(end).matches("\\s*(#.*)?")) {
      throw new IllegalArgumentException("a quote is not closed");
    }
    return words;
  }

  private static String text(MatchResult part) {
    if (part.group(2) != null) {
      return part.group(2).replaceAll("\\\\([\"\\\\])", "$1");
    }
    return part.group(part.group(1) != null ? 1 : part.group(3) != null ? 3 : 4);
  }
}
