package dev.segue.cli.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lines up cells of text under headings. No cell can steer the terminal, or break its line. */
public final class Columns {
  private final List<String> headings;
  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;

  /** A heading that starts with {@code >} has its column set to the right. */
  public Columns(String... headings) {
    this.headings = List.of(headings);
    widths = new int[headings.length];
    add(Stream.of(headings).map(heading -> heading.replace(">", "")).toArray(String[]::new));
  }

  public void add(String... cells) {
    List<String> row = Stream.of(cells).map(Style::oneLine).toList();
    for (int column = 0; column < widths.length; column++) {
      widths[column] = Math.max(widths[column], row.get(column).length());
    }
    rows.add(row);
  }

  public List<String> lines() {
    return rows.stream().map(this::lineOf).toList();
  }

  private String lineOf(List<String> row) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < widths.length; column++) {
      String cell = row.get(column);
      String padding = " ".repeat(widths[column] - cell.length());
      line.append(headings.get(column).startsWith(">") ? padding + cell : cell + padding)
          .append("  ");
    }
    return line.toString().stripTrailing();
  }
}
