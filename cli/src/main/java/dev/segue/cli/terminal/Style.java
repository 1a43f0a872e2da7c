package dev.segue.cli.terminal;

/** The text styles, such as colour, that one output stream uses. */
public enum Style {
  PLAIN,
  COLOURED;

  public String strong(String text) {
    return paint("1", text);
  }

  public String faint(String text) {
    return paint("2", text);
  }

  public String good(String text) {
    return paint("32", text);
  }

  public String active(String text) {
    return paint("36", text);
  }

  public String doubtful(String text) {
    return paint("33", text);
  }

  public String bad(String text) {
    return paint("1;31", text);
  }

  /**
   * Text from a user's data, with the control characters that a terminal would obey made visible.
   */
  public static String harmless(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c) && c != '\n' && c != '\t') {
        shown.append(String.format("\\x%02x", (int) c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  /** The same on one line. */
  static String oneLine(String text) {
    return harmless(text).replace('\n', ' ');
  }

  private String paint(String code, String text) {
    return this == PLAIN ? text : "\033[" + code + "m" + text + "\033[0m";
  }
}
