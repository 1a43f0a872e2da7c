package dev.segue.sources.file.listing;

/** The order in which waiting files are read. */
public enum FileOrder {
  /** By path, folder by folder, with runs of digits compared as numbers. */
  PATH,
  /** By the time of the last change, and then by path. */
  MODIFIED;

  public int compare(ListedFile a, ListedFile b) {
    int byTime = this == MODIFIED ? Long.compare(a.modifiedMillis(), b.modifiedMillis()) : 0;
    return byTime != 0 ? byTime : compareNames(a.name(), b.name());
  }

  private static int compareNames(String a, String b) {
    int inA = 0;
    int inB = 0;
    while (inA < a.length() && inB < b.length()) {
      int order;
      if (isDigit(a, inA) && isDigit(b, inB)) {
        int endA = endOfDigits(a, inA);
        int endB = endOfDigits(b, inB);
        order = compareNumbers(a, inA, endA, b, inB, endB);
        inA = endA;
        inB = endB;
      } else {
        order = rank(a.charAt(inA++)) - rank(b.charAt(inB++));
      }
      if (order != 0) {
        return order;
      }
    }
    int byRest = (a.length() - inA) - (b.length() - inB);
    return byRest != 0 ? byRest : a.compareTo(b);
  }

  /** Compares as if the shorter had leading zeros, so that any length will do. */
  private static int compareNumbers(
      String a, int startA, int endA, String b, int startB, int endB) {
    for (int place = Math.max(endA - startA, endB - startB); place > 0; place--) {
      char digitA = endA - place < startA ? '0' : a.charAt(endA - place);
      char digitB = endB - place < startB ? '0' : b.charAt(endB - place);
      if (digitA != digitB) {
        return digitA - digitB;
      }
    }
    return 0;
  }

  private static int rank(char character) {
    return character == '/' ? -1 : character;
  }

  private static int endOfDigits(String text, int start) {
    int end = start;
    while (end < text.length() && isDigit(text, end)) {
      end++;
    }
    return end;
  }

  private static boolean isDigit(String text, int index) {
    return text.charAt(index) >= '0' && text.charAt(index) <= '9';
  }
}
