package dev.segue.cli.terminal;

import dev.segue.cli.watch.ChildProgress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The lines that a terminal redraws while a query runs. They fit 80 columns with a name of ordinary
 * length.
 */
final class LiveLines {
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final int BAR_CELLS = 24;

  private LiveLines() {}

  static List<String> of(ChildProgress outlook, String activity, int frame, Style style) {
    String place =
        outlook.children() > 1
            ? style.faint(" " + (outlook.childIndex() + 1) + "/" + outlook.children())
            : "";
    String child =
        style.active(String.valueOf(SPINNER.charAt(frame % SPINNER.length())))
            + " "
            + style.strong(Style.oneLine(outlook.child()))
            + place
            + "  ";
    Double fraction = outlook.fraction();
    String state =
        fraction == null
            ? Style.oneLine(activity)
            : bar(fraction, style)
                + " "
                + (int) (fraction * 100)
                + "%"
                + timeLeft(outlook.timeLeft());

    StringJoiner figures = new StringJoiner(style.faint(" · "), "  ", "");
    figures.add(Figures.rounded(outlook.rowsPerSecond()) + " rows/s");
    figures.add(Figures.rounded((double) outlook.childRows()) + " read");
    standing(outlook).forEach(figures::add);
    return List.of(child + state, figures.toString());
  }

  /** The lag and the watermark, where they are known. */
  static List<String> standing(ChildProgress outlook) {
    List<String> figures = new ArrayList<>();
    if (outlook.lagUnit() != null) {
      figures.add("lag " + Figures.rounded((double) outlook.lag()) + " " + outlook.lagUnit());
    }
    if (outlook.watermark() != null) {
      figures.add("watermark " + Figures.time(outlook.watermark()));
    }
    return figures;
  }

  private static String bar(double fraction, Style style) {
    int full = (int) (fraction * BAR_CELLS);
    return style.active("█".repeat(full)) + style.faint("░".repeat(BAR_CELLS - full));
  }

  private static String timeLeft(@Nullable Duration left) {
    return left == null ? "" : "  " + Figures.span(left) + " left";
  }
}
