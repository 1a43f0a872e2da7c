package dev.segue.formats.text;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.text.DatePatterns;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * How a text source spells times.
 *
 * @param timestampFormat a {@code java.time} pattern, or null for whatever a cast accepts
 * @param dateFormat likewise, for dates
 * @param zone for timestamps that name none
 */
public record TimeFormats(
    @Nullable String timestampFormat, @Nullable String dateFormat, ZoneId zone)
    implements Serializable {
  /** No patterns, and UTC. */
  public static final TimeFormats DEFAULT = new TimeFormats(null, null, ZoneOffset.UTC);

  /** Throws if a pattern is not valid. */
  public TimeFormats {
    check("timestampFormat", timestampFormat);
    check("dateFormat", dateFormat);
  }

  private static void check(String option, @Nullable String pattern) {
    try {
      if (pattern != null) {
        DatePatterns.of(pattern, ZoneOffset.UTC);
      }
    } catch (SegueException e) {
      throw e.within("`" + option + "`");
    }
  }
}
