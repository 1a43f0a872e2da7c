package dev.segue.cli.terminal;

import static java.util.Objects.requireNonNullElse;

import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.StepStatus;
import dev.segue.job.run.StepStatus.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each step's rows in, out and held, as lines of text. */
final class StepTable {
  private StepTable() {}

  /** A heading, and a line for each source, step and output. */
  static List<String> of(List<StepStatus> steps) {
    Columns table = new Columns("step", ">in", ">out", ">held", "");
    for (StepStatus step : steps) {
      if (step.role() != Role.SEQUENCE && step.role() != Role.UNION) {
        boolean reads = step.role() == Role.SOURCE || step.role() == Role.TABLE;
        table.add(
            labelOf(step),
            reads ? "" : Figures.count(step.rowsIn()),
            step.role() == Role.OUTPUT ? "" : Figures.count(step.rowsOut()),
            step.rowsHeld() == 0 ? "" : Figures.count(step.rowsHeld()),
            requireNonNullElse(step.waitsFor(), ""));
      }
    }
    return table.lines();
  }

  /** What each step that holds rows waits for. */
  static List<String> waits(List<StepStatus> steps) {
    return steps.stream()
        .filter(step -> step.waitsFor() != null)
        .map(step -> Style.oneLine(labelOf(step) + ": " + step.waitsFor()))
        .toList();
  }

  /** Where the watermark stands, if some rows wait for it. */
  static List<String> watermark(QueryStatus status, @Nullable String holder) {
    if (status.steps().stream()
        .noneMatch(
            step -> step.waitsFor() != null && step.waitsFor().contains("when the watermark"))) {
      return List.of();
    }
    String place =
        status.watermark() == null
            ? "There is no watermark yet"
            : "The watermark is at " + Figures.time(status.watermark());
    return List.of(
        place + (holder == null ? "." : ", held back by " + Style.oneLine(holder) + "."));
  }

  private static String labelOf(StepStatus step) {
    return (step.role() == Role.OUTPUT ? "to " : step.role() == Role.TABLE ? "table " : "")
        + step.step()
        + (step.name() == null ? "" : " `" + step.name() + "`");
  }
}
