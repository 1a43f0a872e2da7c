package dev.segue.cli.terminal;

import dev.segue.job.run.JobPreview;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.Seam;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.PrintStream;

/** What {@code segue preview} prints. */
public final class PreviewReport {
  private PreviewReport() {}

  /** Only the rows, one a line. */
  public static void printJson(JobPreview preview, PrintStream out) throws IOException {
    for (JobPreview.Output output : preview.outputs()) {
      print(output, RowPrinter.json(output.columns(), Long.MAX_VALUE, out));
    }
  }

  /** Each output's rows, the seams, and each step's counts. */
  public static void print(JobPreview preview, PrintStream out, Style style) throws IOException {
    for (JobPreview.Output output : preview.outputs()) {
      out.println(style.strong(("Output " + Style.oneLine(output.name())).strip()));
      print(output, RowPrinter.table(output.columns(), output.hasChanges(), Long.MAX_VALUE, out));
      out.println();
    }
    QueryStatus status = preview.status();
    for (Seam seam : status.seams()) {
      out.println(style.strong("Seam") + "\n  " + SeamLines.headline(seam));
      SeamLines.details(seam).forEach(line -> out.println("  " + line));
      out.println();
    }
    out.println(style.strong("Steps"));
    StepTable.of(status.steps()).forEach(line -> out.println("  " + line));
    long setAside =
        status.lateRows()
            + status.rowsWithoutEventTime()
            + status.failedRows()
            + status.malformedRows();
    if (setAside > 0) {
      out.println(
          "  "
              + style.doubtful(Figures.count(setAside, "row"))
              + " set aside: "
              + status.lateRows()
              + " late, "
              + status.rowsWithoutEventTime()
              + " with no event time, "
              + status.failedRows()
              + " failed, "
              + status.malformedRows()
              + " malformed");
    }
    String part =
        preview.cutShort().isEmpty()
            ? ""
            : "Only the start of "
                + Style.oneLine(String.join(", ", preview.cutShort()))
                + " was read. ";
    out.println("\n" + part + "Nothing was written.");
  }

  private static void print(JobPreview.Output output, RowPrinter printer) throws IOException {
    for (Batch rows : output.firstRows()) {
      printer.accept(rows);
    }
    printer.finish(output.count() - output.firstRows().stream().mapToLong(Batch::size).sum());
  }
}
