package dev.segue.cli.watch;

import java.time.Instant;

/**
 * Warnings that differ only in their numbers.
 *
 * @param message the latest
 */
public record RepeatedWarning(String message, long count, Instant lastAt) {}
