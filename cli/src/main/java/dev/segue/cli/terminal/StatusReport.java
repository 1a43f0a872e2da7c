package dev.segue.cli.terminal;

import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.Seam;
import dev.segue.job.run.SequenceStatus;
import dev.segue.job.run.SourceStatus;
import java.time.Duration;
import java.time.Instant;

/** What {@code segue status} prints for people. */
public final class StatusReport {
  private final Style style;
  private final StringBuilder text = new StringBuilder();

  private StatusReport(Style style) {
    this.style = style;
  }

  public static String of(QueryStatus status, Instant now, Style style) {
    StatusReport report = new StatusReport(style);
    report.overview(status, now);
    if (status.lastError() != null) {
      report.heading("Last error, at " + Figures.time(status.lastError().time()));
      Style.harmless(status.lastError().message()).lines().forEach(report::line);
    }
    if (!status.steps().isEmpty()) {
      report.heading("Steps");
      StepTable.of(status.steps()).forEach(report::line);
    }
    status.sources().forEach(report::source);
    status.sequences().forEach(report::sequence);
    status.seams().forEach(report::seam);
    if (!status.variables().entries().isEmpty()) {
      report.heading("Variables");
      status.variables().entries().forEach((name, value) -> report.row(name, Figures.value(value)));
    }
    if (!status.gaps().isEmpty()) {
      report.heading("Gaps that were passed over");
      status.gaps().forEach(gap -> report.line(style.doubtful(Style.harmless(gap))));
    }
    return report.text.toString();
  }

  private void overview(QueryStatus status, Instant now) {
    text.append(style.strong(Style.harmless(status.name())))
        .append(status.finished() ? " (finished)\n" : "\n");
    Instant committed = status.committedAt();
    String when =
        committed == null
            ? ""
            : ", committed "
                + Figures.time(committed)
                + " ("
                + Figures.span(Duration.between(committed, now))
                + " ago)";
    row("run", status.alive() == null ? "unknown" : status.alive() ? "alive" : "not running");
    row("last batch", status.batchId() < 0 ? "none yet" : status.batchId() + when);
    row("watermark", status.watermark() == null ? "none" : Figures.time(status.watermark()));
    row("state", Figures.count(status.stateRows(), "row"));
    if (status.lateRows() > 0) {
      row("late", Figures.count(status.lateRows(), "row"));
    }
    if (status.rowsWithoutEventTime() > 0) {
      row("no time", Figures.count(status.rowsWithoutEventTime(), "row"));
    }
    if (status.failedRows() > 0) {
      row("failed", Figures.count(status.failedRows(), "row"));
    }
    if (status.malformedRows() > 0) {
      row("rejected", Figures.count(status.malformedRows(), "malformed record"));
    }
  }

  private void source(SourceStatus source) {
    heading("Source " + Style.oneLine(source.description()));
    if (source.offset() != null) {
      row("offset", Figures.value(source.offset()));
    }
    row("lag", Figures.count(source.lag()) + " " + source.lagUnit());
    if (!source.partitions().isEmpty()) {
      Columns table = new Columns("partition", ">offset", ">lag");
      source
          .partitions()
          .forEach(
              each ->
                  table.add(
                      each.partition(), Long.toString(each.offset()), Figures.count(each.lag())));
      table.lines().forEach(this::line);
    }
  }

  private void sequence(SequenceStatus sequence) {
    heading(sequence.children().size() > 1 ? "Sequence" : "Stream");
    int width =
        sequence.children().stream().mapToInt(child -> child.name().length()).max().orElse(0);
    for (SequenceStatus.Child child : sequence.children()) {
      String name = padded(Style.harmless(child.name()), Math.max(width, 10));
      String rows = "  " + Figures.count(child.rows(), "row");
      line(
          switch (child.state()) {
            case DRAINED -> name + "  " + style.good("drained") + rows;
            case ACTIVE -> name + "  " + style.active("active ") + rows;
            case WAITING -> name + "  " + style.faint("waiting");
          });
    }
  }

  private void seam(Seam seam) {
    heading("Seam at " + Figures.time(seam.time()));
    line(SeamLines.headline(seam));
    SeamLines.details(seam).forEach(this::line);
    SeamLines.overlap(seam).ifPresent(this::line);
  }

  private void heading(String heading) {
    text.append('\n').append(style.strong(heading)).append('\n');
  }

  private void row(String label, String value) {
    line(style.faint(padded(Style.harmless(label), 10)) + "  " + Style.harmless(value));
  }

  private void line(String line) {
    text.append("  ").append(line).append('\n');
  }

  private static String padded(String word, int width) {
    return word + " ".repeat(Math.max(0, width - word.length()));
  }
}
