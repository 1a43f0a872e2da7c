package dev.segue.formats.json;

import dev.segue.spi.error.Limits;

/**
 * Unwinds the parser from a record that is malformed, or has a value that does not fit. It never
 * leaves this package.
 */
final class BadJson extends RuntimeException {
  private final String problem;

  BadJson(String problem) {
    super(problem, null, false, false);
    this.problem = problem;
  }

  String problem() {
    return problem;
  }

  static BadJson tooDeep() {
    return new BadJson(
        "the record passes the limit of " + Limits.NESTING_LEVELS + " levels of nesting.");
  }
}
