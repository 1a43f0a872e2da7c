package dev.segue.formats.time;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import dev.segue.spi.text.DatePatterns;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How JSON and CSV spell times. These are options of every source that parses text. */
public record TimeFormats(
    @Property(
            "A `java.time` pattern for timestamps. Without it, ISO 8601 or whatever `cast` accepts.")
        @Nullable String timestampFormat,
    @Property("A `java.time` pattern for dates. Without it, ISO 8601 or whatever `cast` accepts.")
        @Nullable String dateFormat,
    @Property(value = "The zone of timestamps that name none.", orElse = "UTC") ZoneId timeZone,
    @Property(
            "What a number in a timestamp column counts since 1970. Without it, the unit that gives a time from 1980 to 2100.")
        @Nullable EpochUnit timestampUnit)
    implements Serializable {
  /** No patterns, no unit, and UTC. */
  public static final TimeFormats DEFAULT = new TimeFormats(null, null, ZoneOffset.UTC, null);

  /** Throws if a pattern is not valid. */
  public TimeFormats {
    check("timestampFormat", timestampFormat);
    check("dateFormat", dateFormat);
    timeZone = timeZone.normalized();
  }

  /** The options that differ from the defaults, as a job file spells them. */
  public Map<String, String> toOptions() {
    Map<String, String> options = new TreeMap<>();
    if (timestampFormat != null) {
      options.put("timestampFormat", timestampFormat);
    }
    if (dateFormat != null) {
      options.put("dateFormat", dateFormat);
    }
    if (!timeZone.equals(ZoneOffset.UTC)) {
      options.put("timeZone", timeZone.getId());
    }
    if (timestampUnit != null) {
      options.put("timestampUnit", timestampUnit.name().toLowerCase(Locale.ROOT));
    }
    return options;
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
