package dev.segue.expressions.statistics;

import dev.segue.spi.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Variance and standard deviation, by Welford's method. Its sums are the mean, and that of the
 * squared distances from it.
 */
final class Moments extends RunningSums {
  enum Result {
    VARIANCE,
    SAMPLE_VARIANCE,
    DEVIATION,
    SAMPLE_DEVIATION
  }

  private final Result wanted;

  Moments(Result wanted) {
    super(2);
    this.wanted = wanted;
  }

  @Override
  void add(int at, double count, Batch arguments, int row) {
    double distance = value(arguments, 0, row) - sums[at];
    double step = distance / count;
    sums[at] += step;
    sums[at + 1] += distance * (distance - step);
  }

  @Override
  void merge(int at, double count, double[] other, double otherCount) {
    double distance = other[0] - sums[at];
    double step = distance / (count + otherCount);
    sums[at] += step * otherCount;
    sums[at + 1] = sums[at + 1] + other[1] + distance * step * count * otherCount;
  }

  @Override
  @Nullable Double result(int at, double count) {
    double freedom =
        wanted == Result.SAMPLE_VARIANCE || wanted == Result.SAMPLE_DEVIATION ? count - 1 : count;
    if (freedom == 0) {
      return null;
    }
    double variance = sums[at + 1] / freedom;
    return wanted == Result.DEVIATION || wanted == Result.SAMPLE_DEVIATION
        ? Math.sqrt(variance)
        : variance;
  }
}
