package dev.segue.operators.window;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.vector.LongVector;
import java.io.IOException;

/**
 * Cuts time at every start and end of some sliding windows, so that a window is a run of slices.
 * Both windows and slices are numbered from the windows' offset.
 */
public final class WindowSlices {
  /** No window ends further from 1970 than these. */
  private static final long EARLIEST_END = -(1L << 61) - 1;

  private static final long LATEST_END = 1L << 62;

  private final FixedWindows windows;

  /**
   * How long after the start of a slide a window ends. Unless that is zero, a slide has two slices.
   */
  private final long overhang;

  private final int slicesASlide;
  private final int slicesAWindow;

  public WindowSlices(FixedWindows windows) {
    this.windows = windows;
    overhang = windows.size() % windows.slide();
    slicesASlide = overhang == 0 ? 1 : 2;
    slicesAWindow = (int) (windows.size() / windows.slide()) * slicesASlide + slicesASlide - 1;
  }

  /**
   * Places each row once. The start that it gives is the slice's number, and the end is its last
   * window's.
   */
  public Windowing.Assigner newAssigner(ExpressionCompiler compiler) {
    Kernel kernel = compiler.compile(windows.time());
    return (rows, out) -> assign((LongVector) kernel.evaluate(rows), rows.size(), out);
  }

  public long startOf(long window) {
    return windows.offset() + window * windows.slide();
  }

  public long endOf(long window) {
    return startOf(window) + windows.size();
  }

  /** The last window that a watermark closes. */
  public long lastClosedBy(long watermark) {
    long time = Math.max(EARLIEST_END, Math.min(LATEST_END, watermark));
    return Math.floorDiv(time - windows.size() - windows.offset(), windows.slide());
  }

  public long firstSliceOf(long window) {
    return window * slicesASlide;
  }

  public long sliceAfter(long window) {
    return firstSliceOf(window) + slicesAWindow;
  }

  public long firstWindowOf(long slice) {
    return lastWindowOf(slice - slicesAWindow) + 1;
  }

  public long lastWindowOf(long slice) {
    return slice >> (slicesASlide - 1);
  }

  public int slicesAWindow() {
    return slicesAWindow;
  }

  private void assign(LongVector times, int count, Windowing.Placements out) throws IOException {
    long window = 0;
    long start = windows.offset();
    for (int row = 0; row < count; row++) {
      if (times.isNull(row)) {
        continue;
      }
      long at = WindowArguments.timeAt(times, row);
      // Neighbouring rows mostly share a slide, which saves the division.
      if (at < start || at >= start + windows.slide()) {
        window = Math.floorDiv(at - windows.offset(), windows.slide());
        start = startOf(window);
      }
      boolean isSecond = overhang > 0 && at - start >= overhang;
      out.place(row, firstSliceOf(window) + (isSecond ? 1 : 0), start + windows.size());
    }
  }
}
