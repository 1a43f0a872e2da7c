package dev.segue.benchmarks;

/** SQL for the rows of the main workloads. The macros are in {@code data.sql}. */
final class EventSql {
  /** The values that are compared. */
  static final String COLUMNS = "id, user_id, epoch_us(ts), country, amount, page";

  static final String JSON = "event_json(id, user_id, ts, country, amount, page)";

  private EventSql() {}

  /** Rows of which one in fifty is a repeat. */
  static String withRepeats(long from, long to) {
    return "events(%s, %s, 2)".formatted(from, to);
  }

  static String unique(long rows) {
    return "events(0, %s, 0)".formatted(rows);
  }

  static String asJson(String events) {
    return "(SELECT %s FROM %s)".formatted(JSON, events);
  }
}
