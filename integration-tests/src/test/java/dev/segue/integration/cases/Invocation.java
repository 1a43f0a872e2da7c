package dev.segue.integration.cases;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.cli.Main;
import dev.segue.cli.terminal.Style;
import dev.segue.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What one command did, run inside this process. */
record Invocation(int status, String out, String err) {
  static final Invocation NONE = new Invocation(0, "", "");

  static Invocation run(Path folder, List<String> words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(out, err, Set.of(), Style.PLAIN);
    PrintStream ownOut = System.out;
    PrintStream ownErr = System.err;
    System.setOut(terminal.out());
    System.setErr(terminal.err());
    try {
      int status = Main.runIn(folder, terminal, words);
      // The folder's random digits must not satisfy a case that looks for a number.
      return new Invocation(
          status, out.toString(UTF_8), err.toString(UTF_8).replace(folder.toString(), "/case"));
    } finally {
      System.setOut(ownOut);
      System.setErr(ownErr);
    }
  }

  String printed() {
    return out + err;
  }

  boolean says(String text) {
    return printed().toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT));
  }

  /** The last of what it printed, where an error stands. */
  String ending() {
    return printed().substring(Math.max(0, printed().length() - 500)).strip();
  }
}
