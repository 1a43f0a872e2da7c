package dev.segue.execution.watermark;

import dev.segue.spi.source.Preview;
import java.util.List;

/** How a source's event time will rise with the rows that its next batch reads. */
interface Forecast {
  /** The event time that it reaches with so many rows. */
  long timeAfter(long rows);

  /** The rows that it must read to reach an event time; zero if it is past that. */
  long rowsThrough(long micros);

  /**
   * The forecast of a source that knows its times ahead.
   *
   * @param greatest the greatest event time that its watermark has seen
   */
  record Surveyed(List<Preview.Floor> floors, long greatest) implements Forecast {
    @Override
    public long timeAfter(long rows) {
      return floors.stream()
          .filter(floor -> floor.endRow() > rows)
          .findFirst()
          .orElse(floors.get(floors.size() - 1))
          .micros();
    }

    @Override
    public long rowsThrough(long micros) {
      int count = (int) floors.stream().takeWhile(floor -> floor.micros() <= micros).count();
      // A watermark follows the rows that were read, so it crosses a gap only with a row from
      // beyond that.
      if (greatest < micros && (count == 0 || floors.get(count - 1).micros() < micros)) {
        count++;
      }
      return count == 0
          ? 0
          : count >= floors.size() ? Long.MAX_VALUE : Math.max(1, floors.get(count - 1).endRow());
    }
  }
}
