package dev.segue.cli;

import dev.segue.cli.usage.Arguments;
import dev.segue.cli.usage.Flag;

/**
 * Sets the log levels, before anything has made a logger. A {@code -D} option in {@code
 * SEGUE_JAVA_OPTS} comes first.
 */
final class Logging {
  private static final String PREFIX = "org.slf4j.simpleLogger.";

  private Logging() {}

  static void configure(Arguments arguments) {
    set("showShortLogName", "true");
    if (arguments.has(Flag.VERBOSE)) {
      set("showDateTime", "true");
      set("dateTimeFormat", "HH:mm:ss.SSS");
      set("log.dev.segue", "debug");
      return;
    }
    set("defaultLogLevel", "off");
    set("showThreadName", "false");
    set("log.dev.segue.python", "info");
    String mainClass = arguments.value(Flag.CLASS);
    if (mainClass != null) {
      // Keep the application's own logs at `info`, though libraries are quieter.
      set(
          "log."
              + (mainClass.contains(".")
                  ? mainClass.substring(0, mainClass.lastIndexOf('.'))
                  : mainClass),
          "info");
    }
  }

  private static void set(String key, String value) {
    System.getProperties().putIfAbsent(PREFIX + key, value);
  }
}
