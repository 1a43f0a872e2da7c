package dev.segue.expressions.statistics;

import dev.segue.spi.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Covariance, correlation and the line of least squares. Its sums are two means, and those of the
 * squares and products of the distances from them.
 */
final class CoMoments extends RunningSums {
  enum Result {
    CORRELATION,
    DETERMINATION,
    COVARIANCE,
    SAMPLE_COVARIANCE,
    SLOPE,
    INTERCEPT,
    X_SQUARES,
    Y_SQUARES,
    PRODUCTS
  }

  private static final int Y = 0;
  private static final int X = 1;
  private static final int YY = 2;
  private static final int XX = 3;
  private static final int XY = 4;

  private final Result wanted;

  CoMoments(Result wanted) {
    super(5);
    this.wanted = wanted;
  }

  /** The forms of each sum differ only in their rounding, which is Spark's for each result. */
  @Override
  void add(int at, double count, Batch arguments, int row) {
    double y = value(arguments, 0, row);
    double x = value(arguments, 1, row);
    double dy = y - sums[at + Y];
    double dx = x - sums[at + X];
    sums[at + Y] += dy / count;
    sums[at + X] += dx / count;
    boolean pearson = wanted == Result.CORRELATION || wanted == Result.DETERMINATION;
    sums[at + YY] += dy * (pearson ? y - sums[at + Y] : dy - dy / count);
    sums[at + XX] += dx * (pearson ? x - sums[at + X] : dx - dx / count);
    sums[at + XY] +=
        wanted == Result.SLOPE || wanted == Result.INTERCEPT
            ? dx * (y - sums[at + Y])
            : dy * (x - sums[at + X]);
  }

  @Override
  void merge(int at, double count, double[] other, double otherCount) {
    double dy = other[Y] - sums[at + Y];
    double dx = other[X] - sums[at + X];
    double share = otherCount / (count + otherCount);
    sums[at + Y] += dy * share;
    sums[at + X] += dx * share;
    sums[at + YY] += other[YY] + dy * dy * share * count;
    sums[at + XX] += other[XX] + dx * dx * share * count;
    sums[at + XY] += other[XY] + dx * dy * share * count;
  }

  @Override
  @Nullable Double result(int at, double count) {
    double yy = sums[at + YY];
    double xx = sums[at + XX];
    double xy = sums[at + XY];
    double correlation = xy / Math.sqrt(xx * yy);
    return switch (wanted) {
      case CORRELATION -> xx * yy == 0 ? null : correlation;
      case DETERMINATION -> xx == 0 ? null : yy == 0 ? 1 : correlation * correlation;
      case COVARIANCE -> xy / count;
      case SAMPLE_COVARIANCE -> count == 1 ? null : xy / (count - 1);
      case SLOPE -> xx == 0 ? null : xy / xx;
      case INTERCEPT -> xx == 0 ? null : sums[at + Y] - xy / xx * sums[at + X];
      case X_SQUARES -> xx;
      case Y_SQUARES -> yy;
      case PRODUCTS -> xy;
    };
  }
}
