package dev.segue.api;

/** The times of the current batch, in milliseconds since 1970. */
public interface TimerValues {
  /** The clock when the batch began. */
  long getCurrentProcessingTimeInMs();

  /**
   * The watermark, or zero if there is none yet. In the batch that finishes a query it is far in
   * the future.
   */
  long getCurrentWatermarkInMs();
}
