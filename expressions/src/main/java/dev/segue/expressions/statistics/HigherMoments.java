package dev.segue.expressions.statistics;

import dev.segue.spi.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Skewness and kurtosis, by Pébay's formulas. Its sums are the mean, and those of the second to
 * fourth powers of the distances from it.
 */
final class HigherMoments extends RunningSums {
  enum Result {
    SKEWNESS,
    KURTOSIS
  }

  private final Result wanted;

  HigherMoments(Result wanted) {
    super(4);
    this.wanted = wanted;
  }

  @Override
  void add(int at, double count, Batch arguments, int row) {
    double distance = value(arguments, 0, row) - sums[at];
    double step = distance / count;
    double distanceSquared = distance * distance;
    double stepSquared = step * step;
    sums[at] += step;
    sums[at + 1] += distance * (distance - step);
    sums[at + 2] =
        sums[at + 2] - 3 * step * sums[at + 1] + distance * (distanceSquared - stepSquared);
    sums[at + 3] =
        sums[at + 3]
            - 4 * step * sums[at + 2]
            - 6 * stepSquared * sums[at + 1]
            + distance * (distance * distanceSquared - step * stepSquared);
  }

  @Override
  void merge(int at, double count, double[] other, double otherCount) {
    double distance = other[0] - sums[at];
    double step = distance / (count + otherCount);
    double cross = distance * step * count * otherCount;
    // Each sum needs the lower ones as they were.
    sums[at + 3] +=
        other[3]
            + cross * step * step * (count * count - count * otherCount + otherCount * otherCount)
            + 6 * step * step * (count * count * other[1] + otherCount * otherCount * sums[at + 1])
            + 4 * step * (count * other[2] - otherCount * sums[at + 2]);
    sums[at + 2] +=
        other[2]
            + cross * step * (count - otherCount)
            + 3 * step * (count * other[1] - otherCount * sums[at + 1]);
    sums[at + 1] += other[1] + cross;
    sums[at] += step * otherCount;
  }

  @Override
  @Nullable Double result(int at, double count) {
    double squares = sums[at + 1];
    if (squares == 0) {
      return null;
    }
    return wanted == Result.SKEWNESS
        ? Math.sqrt(count) * sums[at + 2] / Math.sqrt(squares * squares * squares)
        : count * sums[at + 3] / (squares * squares) - 3;
  }
}
