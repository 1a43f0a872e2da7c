package dev.segue.cli.watch;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far the active child of a sequence has come, and how much it has left.
 *
 * @param fraction how much of its backlog is read; null unless it is draining one
 * @param lag what waits to be read
 * @param lagUnit {@code bytes} or {@code records}; null until a batch has told
 */
public record ChildProgress(
    String child,
    int childIndex,
    int children,
    long childRows,
    @Nullable Double fraction,
    @Nullable Duration timeLeft,
    double rowsPerSecond,
    long lag,
    @Nullable String lagUnit,
    @Nullable Instant watermark,
    @Nullable String watermarkHeldBy) {}
