package dev.segue.api;

import java.util.List;

/** The little of Spark's context that a streaming program uses. */
public final class SparkContext {
  private static final List<String> LEVELS =
      List.of("ALL", "DEBUG", "ERROR", "FATAL", "INFO", "OFF", "TRACE", "WARN");

  private final String appName;

  SparkContext(String appName) {
    this.appName = appName;
  }

  /** The session's name. */
  public String appName() {
    return appName;
  }

  /**
   * Checks a level's name, and changes nothing: Segue logs through SLF4J, whose levels the
   * application's binding sets.
   */
  public void setLogLevel(String level) {
    if (LEVELS.stream().noneMatch(level::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "the log level `" + level + "` is none of " + String.join(", ", LEVELS));
    }
  }
}
