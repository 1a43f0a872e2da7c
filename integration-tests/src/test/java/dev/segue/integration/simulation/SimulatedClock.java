package dev.segue.integration.simulation;

import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves on whenever it is read, so that a seed also decides what falls due when. */
final class SimulatedClock implements InstantSource {
  private static final Instant START = Instant.parse("2021-01-01T00:00:00Z");
  private static final long TICK_MILLIS = 100;

  private final AtomicLong ticks = new AtomicLong();

  @Override
  public Instant instant() {
    return START.plusMillis(TICK_MILLIS * ticks.incrementAndGet());
  }
}
