package dev.segue.spi.error;

import java.io.Serializable;

/** A line of a job file. What the Java API builds is {@link #NOWHERE}. */
public record Location(String file, int line) implements Serializable {
  public static final Location NOWHERE = new Location("", 0);

  public boolean isKnown() {
    return line > 0;
  }

  @Override
  public String toString() {
    return file + ":" + line;
  }
}
