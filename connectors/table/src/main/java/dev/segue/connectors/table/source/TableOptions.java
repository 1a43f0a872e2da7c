package dev.segue.connectors.table.source;

import dev.segue.connectors.table.TableSchema;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The options that all table sources have. */
public record TableOptions(
    @Property(
            "A Delta version or an Iceberg snapshot id. The table is read as it was then, and not followed.")
        @Nullable Long version,
    @Property("Like `version`, for the one that was the newest at an instant.")
        @Nullable Instant asOf,
    @Property(
            value =
                "Whether a later commit that deletes or overwrites rows makes the query `fail`, or it is to `skip` that whole commit.",
            orElse = "fail")
        OnChange onChange,
    @Property(
            value = "The columns to read. Without it they are the table's at the first start.",
            fixed = true)
        @Nullable StructType schema,
    @Property("The most files that a batch takes.") @Nullable Integer maxFilesPerTrigger,
    @Property("The most rows that a batch takes. A large file is split over batches.")
        @Nullable Long maxRowsPerTrigger,
    @Property(
            value =
                "Whether unread rows that have expired, or a replaced table, make the query `fail`, or only `warn`.",
            orElse = "fail")
        OnGap onGap) {
  /** What to do about a commit that deletes or overwrites rows. */
  public enum OnChange {
    FAIL,
    SKIP
  }

  /** What to do about unread rows that cannot be found any more. */
  public enum OnGap {
    FAIL,
    WARN;

    /** Returns the description of a gap that the query may pass over, and else throws. */
    String accept(String description) {
      if (this == FAIL) {
        throw new SegueException(description)
            .withNote(
                "Set `onGap: warn` to go on without what is missing, or read the table anew with a new checkpoint.");
      }
      return description;
    }
  }

  public TableOptions {
    if (version != null && asOf != null) {
      throw new SegueException("`version` and `asOf` both say which version to read. Keep one.");
    }
    Limits.requirePositive("maxFilesPerTrigger", maxFilesPerTrigger);
    Limits.requirePositive("maxRowsPerTrigger", maxRowsPerTrigger);
  }

  /** The option that fixes the version, as written; null if the table is followed. */
  @Nullable String travel() {
    return version != null ? "version: " + version : asOf != null ? "asOf: " + asOf : null;
  }

  /** The version that a first start reads. */
  Version versionIn(Table table) throws IOException {
    Optional<Version> found =
        version != null
            ? table.find(version)
            : asOf != null ? table.asOf(asOf) : Optional.of(table.newest());
    return found.orElseThrow(
        () ->
            new SegueException(
                    "the table `"
                        + table.name()
                        + "` has no "
                        + (version != null ? "version " + version : "version as of " + asOf)
                        + ". It never had one, or that has expired.")
                .withNote(
                    table.newest().equals(Version.EMPTY)
                        ? "It has no commit yet."
                        : "Its newest version is " + table.newest().id() + "."));
  }

  /** The columns that a first start finds. */
  TableSchema schemaIn(Table table) throws IOException {
    return travel() == null ? table.schema() : table.schemaAt(versionIn(table));
  }
}
