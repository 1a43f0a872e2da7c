package dev.segue.spi.source;

import java.util.Set;

/**
 * The least event time that a source has yet to read, as far as it knows. The watermark does not
 * pass it.
 */
public sealed interface Hold {
  Hold NONE = new Lanes(Set.of());

  /**
   * No waiting row is earlier than this.
   *
   * @param micros {@code Long.MIN_VALUE} if nothing is known
   * @param holder the file that has that row
   */
  record NotBefore(long micros, String holder) implements Hold {}

  /**
   * These lanes, as {@code Origin} names them, have a backlog. The watermark waits for the slowest.
   */
  record Lanes(Set<String> behind) implements Hold {}
}
