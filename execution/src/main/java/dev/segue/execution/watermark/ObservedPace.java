package dev.segue.execution.watermark;

import static dev.segue.spi.step.Watermarks.NO_TIME;

/**
 * The forecast of a source, such as a topic, whose event times show only as it is read. It goes by
 * the last batch's rows and the time that they covered. Until those are known, it reads a small
 * sample.
 */
final class ObservedPace implements Forecast {
  private static final long LEAST_SAMPLE = 64;
  private static final long SAMPLES_PER_BATCH = 256;
  private static final int SAMPLE_GROWTH = 4;

  /** Falling short holds the watermark back for every stream, so it aims a little beyond. */
  private static final double MARGIN = 1.05;

  private long position = NO_TIME;
  private long rowsAtPosition;
  private double microsPerRow;
  private long sample;

  /** Takes note of how far the source has come, and of the rows that a whole batch of it has. */
  void moveTo(long micros, long batchRows) {
    if (micros != position) {
      if (position != NO_TIME && micros > position && rowsAtPosition > 0) {
        microsPerRow = ((double) micros - (double) position) / (double) rowsAtPosition;
      }
      position = micros;
      rowsAtPosition = 0;
    }
    // Samples grow while they do not move the time, as over records that have none.
    sample =
        Math.max(
            Math.max(LEAST_SAMPLE, batchRows / SAMPLES_PER_BATCH), SAMPLE_GROWTH * rowsAtPosition);
  }

  /** Takes note of the rows that the batch under way reads. */
  void read(long rows) {
    rowsAtPosition += rows;
  }

  @Override
  public long timeAfter(long rows) {
    return position == NO_TIME
        ? NO_TIME
        : Math.max(position, (long) ((double) position + microsPerRow * (double) rows));
  }

  @Override
  public long rowsThrough(long micros) {
    if (position > micros) {
      return 0;
    } else if (position == NO_TIME || microsPerRow == 0) {
      return sample;
    }
    return Math.max(sample, (long) (MARGIN * ((double) micros - (double) position) / microsPerRow));
  }
}
