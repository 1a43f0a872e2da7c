package dev.segue.formats.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The abbreviations that several zones share, as India, Ireland and Israel share IST. */
final class ZoneAbbreviations {
  private static final int LENGTH = 3;

  private static final Set<String> SHARED =
      Set.of(
          "ACT", "ADT", "AMT", "ART", "AST", "BST", "CDT", "CST", "ECT", "GST", "IST", "NST", "SST",
          "WST");

  private ZoneAbbreviations() {}

  /** The first that stands as a word in some text, or null. */
  static @Nullable String sharedIn(byte[] bytes, int start, int length) {
    int letters = 0;
    for (int i = start; i <= start + length; i++) {
      if (i < start + length && Character.isLetter(bytes[i])) {
        letters++;
        continue;
      }
      String word =
          letters == LENGTH
              ? new String(bytes, i - LENGTH, LENGTH, UTF_8).toUpperCase(Locale.ROOT)
              : "";
      if (SHARED.contains(word)) {
        return word;
      }
      letters = 0;
    }
    return null;
  }

  /** Whether a pattern takes the zone from a name, with no offset beside it. */
  static boolean decideZone(String pattern) {
    String letters = pattern.replaceAll("'[^']*'", "");
    return letters.matches(".*[zv].*") && !letters.matches(".*[XxZO].*");
  }
}
