package dev.segue.sources.file;

import dev.segue.formats.text.TimeFormats;
import dev.segue.spi.option.Property;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** How JSON and CSV files spell times. */
public record TimeOptions(
    @Property("A `java.time` pattern for timestamps. Without it, whatever `cast` accepts.")
        @Nullable String timestampFormat,
    @Property("A `java.time` pattern for dates. Without it, whatever `cast` accepts.")
        @Nullable String dateFormat,
    @Property(value = "The zone of timestamps that name none.", orElse = "UTC") ZoneId timeZone) {

  TimeFormats formats() {
    return new TimeFormats(timestampFormat, dateFormat, timeZone.normalized());
  }
}
