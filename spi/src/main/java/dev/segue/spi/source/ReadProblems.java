package dev.segue.spi.source;

import dev.segue.spi.error.SegueException;

/** Where a reader reports what is wrong with its input. */
public interface ReadProblems {
  /** For input whose records must all be sound. */
  ReadProblems REFUSED =
      new ReadProblems() {
        @Override
        public void malformed(String position, String record, String message) {
          throw new SegueException(position + ": " + message);
        }

        @Override
        public void unknownField(String name, String position) {}
      };

  /**
   * Reports a record that cannot be read. This throws, unless the job keeps rejects; then the
   * reader goes on with the next record.
   *
   * @param position the place, such as {@code in/a.json, line 3}
   * @param record the record's text, or Base64 if it is binary
   * @param message the column, the value and what is wrong
   */
  void malformed(String position, String record, String message);

  /**
   * The same for a record that the user cannot fix, such as a topic's.
   *
   * @param remedy what to try in its place, such as {@code Correct `schema`}
   */
  default void malformed(String position, String record, String message, String remedy) {
    malformed(position, record, message);
  }

  /** Reports a field of the input that the schema lacks. A reader names each field once. */
  void unknownField(String name, String position);
}
