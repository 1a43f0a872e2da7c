package dev.segue.integration.cases;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Plays one case: a script, then the files that it needs. The cases' README has the commands. */
final class TextCase {
  private static final Pattern HEADING = Pattern.compile("(?md)^-- (.+) --\n");
  private static final Pattern STACK_FRAME = Pattern.compile("(?m)^\\s+at [\\w.$/]+\\(");

  private final Path file;
  private final RunFlags flags;
  private final CaseFolder folder;
  private Invocation last = Invocation.NONE;

  private TextCase(Path file, RunFlags flags, CaseFolder folder) {
    this.file = file;
    this.flags = flags;
    this.folder = folder;
  }

  static void play(Path file, RunFlags flags) throws IOException {
    CaseFolder folder = new CaseFolder(Files.createTempDirectory("case-").toRealPath());
    try {
      new TextCase(file, flags, folder).play();
    } finally {
      folder.delete("");
    }
  }

  private void play() throws IOException {
    String text = Files.readString(file);
    String[] sections = HEADING.split(text, -1);
    Matcher heading = HEADING.matcher(text);
    for (int i = 1; heading.find(); i++) {
      Files.writeString(folder.place(heading.group(1)), sections[i]);
    }
    List<String> script = sections[0].lines().toList();
    for (int i = 0; i < script.size(); i++) {
      try {
        List<String> words = Words.of(script.get(i));
        if (!words.isEmpty()) {
          perform(words.get(0), words.subList(1, words.size()));
        }
      } catch (AssertionError | IOException | IllegalArgumentException e) {
        AssertionError failure =
            new AssertionError(
                file.getFileName()
                    + ":"
                    + (i + 1)
                    + ": `"
                    + script.get(i)
                    + "`: "
                    + (e instanceof AssertionError ? e.getMessage() : e));
        // The line of the script is the place to look, and this runner's frames are not.
        failure.setStackTrace(new StackTraceElement[0]);
        throw failure;
      }
    }
  }

  private void perform(String command, List<String> words) throws IOException {
    String first = words.isEmpty() ? "" : words.get(0);
    switch (command) {
      case "segue" -> run("0", words);
      case "exit" -> run(first, words.subList(2, words.size()));
      case "says" ->
          words.forEach(text -> check(last.says(text), "no `" + text + "` in: " + last.ending()));
      case "never" -> words.forEach(text -> check(!last.says(text), "it printed `" + text + "`"));
      case "rows" -> compare(folder.rows(first), words.get(1));
      case "final" -> compare(applyChanges(folder.rows(first), words.get(1)), words.get(2));
      case "prints" -> compare(JsonRows.lines(last.out()), first);
      case "files" -> checkCount(folder.visibleFiles(first).size(), words.get(1));
      case "count" -> checkCount(folder.rows(first).size(), words.get(1));
      case "field" -> checkField(first, words.get(1));
      case "order" -> checkOrder(folder.rows(first), words.get(1), words.subList(2, words.size()));
      case "exists" -> check(Files.exists(folder.path(first)), "it is missing");
      case "absent" -> check(Files.notExists(folder.path(first)), "it exists");
      case "data" -> folder.copy(file.resolveSibling("../../data").resolve(first), words.get(1));
      case "cp" -> folder.copy(folder.path(first), words.get(1));
      case "mv" ->
          Files.move(
              folder.path(first), folder.place(words.get(1)), StandardCopyOption.ATOMIC_MOVE);
      case "append" ->
          Files.write(
              folder.path(words.get(1)),
              Files.readAllBytes(folder.path(first)),
              StandardOpenOption.CREATE,
              StandardOpenOption.APPEND);
      case "gzip" -> folder.gzip(first, words.get(1));
      case "rm" -> folder.delete(first);
      default -> throw new AssertionError("there is no such command");
    }
  }

  private void run(String statuses, List<String> words) {
    last = Invocation.run(folder.root(), flags.applyTo(words));
    check(
        List.of(statuses.split(",")).contains(Integer.toString(last.status())),
        "exit " + last.status() + ": " + last.ending());
    check(
        !STACK_FRAME.matcher(last.printed()).find(), "it printed a stack trace: " + last.ending());
  }

  private void compare(List<JsonNode> rows, String expectedFile) throws IOException {
    List<JsonNode> expected = JsonRows.lines(Files.readString(folder.path(expectedFile)));
    List<JsonNode> missing = JsonRows.minus(expected, rows);
    List<JsonNode> extra = JsonRows.minus(rows, expected);
    check(
        missing.isEmpty() && extra.isEmpty(),
        "missing " + sample(missing) + ", extra " + sample(extra));
  }

  private void checkField(String path, String expected) throws IOException {
    JsonNode value = JsonRows.field(last.out(), path);
    check(!value.isMissingNode(), "no such field in: " + last.ending());
    check(value.equals(JsonRows.value(expected)), "got " + value);
  }

  private static List<JsonNode> applyChanges(List<JsonNode> changes, String keys) {
    Map<List<JsonNode>, JsonNode> table = new HashMap<>();
    for (JsonNode row : changes) {
      List<JsonNode> key = Arrays.stream(keys.split(",")).map(row::path).toList();
      switch (row.path("op").asText()) {
        case "put" -> table.put(key, ((ObjectNode) row).without("op"));
        case "delete" -> table.remove(key);
        default -> throw new AssertionError("a row's `op` is neither put nor delete: " + row);
      }
    }
    return List.copyOf(table.values());
  }

  private static void checkOrder(List<JsonNode> rows, String column, List<String> expected) {
    List<String> runs = new ArrayList<>();
    for (JsonNode row : rows) {
      String value = row.path(column).asText();
      if (runs.isEmpty() || !runs.get(runs.size() - 1).equals(value)) {
        runs.add(value);
      }
    }
    check(runs.equals(expected), "got " + runs);
  }

  private static void checkCount(int count, String expected) {
    int least = Integer.parseInt(expected.replace("+", ""));
    check(count == least || (count > least && expected.endsWith("+")), "got " + count);
  }

  private static String sample(List<JsonNode> rows) {
    return rows.size() + " " + rows.subList(0, Math.min(2, rows.size()));
  }

  private static void check(boolean holds, String problem) {
    if (!holds) {
      throw new AssertionError(problem);
    }
  }
}
