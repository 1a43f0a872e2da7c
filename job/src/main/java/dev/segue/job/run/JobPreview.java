package dev.segue.job.run;

import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.util.List;

/**
 * What a job made of the start of its sources.
 *
 * @param status as it was once all windows were closed
 * @param cutShort the sources that have more than was read
 */
public record JobPreview(List<Output> outputs, QueryStatus status, List<String> cutShort) {
  /**
   * What one output would have got.
   *
   * @param name empty for the only output of a job that does not name it
   * @param hasChanges whether its rows are puts and deletes
   * @param count how many rows there were in all
   */
  public record Output(
      String name, StructType columns, boolean hasChanges, List<Batch> firstRows, long count) {}
}
