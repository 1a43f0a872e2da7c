package dev.segue.spi.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Builds the error for an unknown name, suggests the nearest known one, and finds one that is free.
 */
public final class Names {
  private static final int MOST_LISTED = 40;
  private static final int LONGEST_COMPARED = 200;

  private Names() {}

  /**
   * Reads: there is no column `amonut`. Did you mean `amount`? A second line lists the known names.
   *
   * @param kind what was looked for, in the singular
   */
  public static SegueException unknown(String kind, String name, Collection<String> known) {
    String advice = nearest(name, known).map(near -> " Did you mean `" + near + "`?").orElse("");
    SegueException error = new SegueException("there is no " + kind + " `" + name + "`." + advice);
    if (known.size() > MOST_LISTED) {
      return error;
    }
    String heading = Character.toUpperCase(kind.charAt(0)) + kind.substring(1) + "s: ";
    return error.withNote(heading + (known.isEmpty() ? "none" : String.join(", ", known)));
  }

  /** The known name that is most likely to have been meant, if any is close. */
  public static Optional<String> nearest(String name, Collection<String> known) {
    if (name.length() > LONGEST_COMPARED) {
      return Optional.empty();
    }
    String wanted = name.toLowerCase(Locale.ROOT);
    String best = null;
    int least = Math.max(2, name.length() / 3) + 1;
    for (String candidate : known) {
      String lower = candidate.toLowerCase(Locale.ROOT);
      int distance = distance(wanted, lower);
      if (wanted.length() > 3
          && lower.length() > 3
          && (lower.startsWith(wanted) || wanted.startsWith(lower))) {
        distance = Math.min(distance, 2);
      }
      if (distance < least && distance < Math.max(wanted.length(), lower.length())) {
        least = distance;
        best = candidate;
      }
    }
    return Optional.ofNullable(best);
  }

  /**
   * The known name that is a slip or two away. Among hundreds, {@link #nearest} finds one for most
   * words.
   */
  public static Optional<String> misspelt(String name, Collection<String> known) {
    int slips = name.length() > 5 ? 2 : 1;
    return known.stream()
        .filter(
            candidate ->
                Math.abs(candidate.length() - name.length()) <= slips
                    && distance(name, candidate.toLowerCase(Locale.ROOT)) <= slips)
        .min(
            Comparator.comparingInt(
                candidate -> distance(name, candidate.toLowerCase(Locale.ROOT))));
  }

  /**
   * A name with as few primes after it as make it pass a test. The test may also claim it, as
   * {@code Set.add} does.
   */
  public static String free(String wanted, Predicate<String> isFree) {
    String name = wanted;
    while (!isFree.test(name)) {
      name += "'";
    }
    return name;
  }

  /** Edit distance, in which swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
