package dev.segue.api;

import dev.segue.job.run.Seam;
import dev.segue.spi.source.PartitionStart;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The report on a sequence's move from one child to the next. */
public final class SeamReport {
  private final Seam seam;

  SeamReport(Seam seam) {
    this.seam = seam;
  }

  /** The name of the drained child. */
  public String from() {
    return seam.from();
  }

  /** The name of the next child. */
  public String to() {
    return seam.to();
  }

  /** The last batch before the move, or -1. */
  public long batchId() {
    return seam.batchId();
  }

  /** When it moved. */
  public Instant time() {
    return seam.time();
  }

  /** The rows read from the drained child. */
  public long rows() {
    return seam.rows();
  }

  /** The drained child's exports. As in JSON, a time is text in ISO 8601. */
  public Map<String, @Nullable Object> exports() {
    return Reports.variables(seam.exports());
  }

  /** Where each partition of the next child starts. */
  public List<Start> starts() {
    return seam.starts().stream()
        .map(
            start ->
                new Start(start.partition(), start.offset(), Optional.ofNullable(start.time())))
        .toList();
  }

  /** The watermark at the move, if there was one. */
  public Optional<Instant> watermark() {
    return Optional.ofNullable(seam.watermark());
  }

  /** The files that arrived too late for the drained child. */
  public long lateFiles() {
    return seam.lateFiles();
  }

  /**
   * The rows dropped as duplicates from the seam until the final child first caught up; empty until
   * then.
   */
  public Optional<Long> duplicatesSince() {
    return Optional.ofNullable(seam.duplicatesSince());
  }

  /**
   * The rows dropped as late from the seam until the final child first caught up; empty until then.
   */
  public Optional<Long> lateSince() {
    return Optional.ofNullable(seam.lateSince());
  }

  /**
   * Whether the search found any of the next child's records in the history. It is empty if there
   * was no search.
   */
  public Optional<Boolean> verified() {
    return Optional.ofNullable(seam.search()).map(Seam.Search::verified);
  }

  /** The columns by which the search compared records with the history's rows. */
  public List<String> matchBy() {
    return seam.search() == null ? List.of() : seam.search().matchBy();
  }

  /**
   * The partitions that start before a cut, since the history lacks records there. Each has the
   * offset of the cut.
   */
  public Map<String, Long> startsBeforeCut() {
    Map<String, Long> cuts = new LinkedHashMap<>();
    for (PartitionStart start : seam.starts()) {
      if (start.cutOffset() != null) {
        cuts.put(start.partition(), start.cutOffset());
      }
    }
    return Collections.unmodifiableMap(cuts);
  }

  /** The rows read since the seam that come before the history's end, so that it has them too. */
  public long overlap() {
    return seam.search() == null ? 0 : seam.search().overlap();
  }

  /** The records after the history's end that the search saw in the history. */
  public long repeats() {
    return seam.search() == null ? 0 : seam.search().repeats();
  }

  @Override
  public String toString() {
    return Reports.json(seam);
  }

  /**
   * Where a partition starts.
   *
   * @param partition the topic and the partition's number
   * @param offset the first offset to be read
   * @param time the timestamp of the record there, if there is one
   */
  public record Start(String partition, long offset, Optional<Instant> time) {}
}
