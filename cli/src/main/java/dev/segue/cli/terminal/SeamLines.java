package dev.segue.cli.terminal;

import static java.util.Objects.requireNonNullElse;

import dev.segue.job.run.Seam;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.Follower;
import dev.segue.spi.source.PartitionStart;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The report on a seam, as lines of text. */
final class SeamLines {
  private static final int MOST_PARTITIONS = 8;

  private SeamLines() {}

  static String headline(Seam seam) {
    return Style.harmless(
        seam.from()
            + " drained after "
            + Figures.count(seam.rows(), "row")
            + "; now reading "
            + seam.to());
  }

  static List<String> details(Seam seam) {
    List<String> lines = new ArrayList<>();
    for (Map.Entry<String, Node> export : seam.exports().entries().entrySet()) {
      lines.add("$" + export.getKey() + " = " + Figures.value(export.getValue()));
    }
    if (seam.watermark() != null) {
      lines.add("watermark " + Figures.time(seam.watermark()));
    }
    if (seam.search() != null) {
      lines.addAll(findings(seam.search()));
    }
    // If not all fit, first show the partitions where a cut would have skipped records.
    List<PartitionStart> starts =
        seam.starts().size() <= MOST_PARTITIONS
            ? seam.starts()
            : seam.starts().stream()
                .sorted(Comparator.comparing(start -> start.cutOffset() == null))
                .toList();
    for (PartitionStart start : starts.subList(0, Math.min(starts.size(), MOST_PARTITIONS))) {
      lines.add(
          start.partition()
              + " starts at offset "
              + start.offset()
              + (start.time() == null ? "" : " (" + Figures.time(start.time()) + ")")
              + (start.cutOffset() == null
                  ? ""
                  : ", before the cut at offset "
                      + start.cutOffset()
                      + ", since the history lacks those records"));
    }
    if (starts.size() > MOST_PARTITIONS) {
      lines.add(
          "and "
              + Figures.count(starts.size() - MOST_PARTITIONS, "more partition")
              + "; `segue status --json` lists all");
    }
    if (seam.lateFiles() > 0) {
      lines.add(Figures.count(seam.lateFiles(), "file") + " arrived too late to be read");
    }
    lines.replaceAll(Style::harmless);
    return lines;
  }

  /** What was dropped between the seam and catching up; empty if that is not known yet. */
  static Optional<String> overlap(Seam seam) {
    if (seam.duplicatesSince() == null) {
      return Optional.empty();
    }
    long late = requireNonNullElse(seam.lateSince(), 0L);
    long overlap = seam.search() == null ? 0 : seam.search().overlap();
    return Optional.of(
        Style.harmless(seam.to())
            + " caught up; "
            + Figures.count(seam.duplicatesSince(), "duplicate")
            + (late == 0 ? "" : " and " + Figures.count(late, "late row"))
            + " dropped since the seam"
            + (overlap == 0
                ? ""
                : "; an overlap of " + Figures.count(overlap, "row") + " with the history"));
  }

  private static List<String> findings(Seam.Search search) {
    String columns = String.join(", ", search.matchBy());
    List<String> lines = new ArrayList<>();
    if (search.verified()) {
      lines.add("the history's end was found in each partition, by " + columns);
    } else if (search.matchBy().isEmpty()) {
      if (search.start() == Follower.Start.CUT) {
        lines.add("the cut is unverified: the topic cannot be compared with this history");
      }
    } else {
      lines.add(
          (search.start() == Follower.Start.CUT ? "the cut is unverified: " : "")
              + "no record of the topic is in the history, by "
              + columns);
    }
    if (search.repeats() > 0) {
      lines.add(
          "the history also has at least "
              + Figures.count(search.repeats(), "later record")
              + ", sent twice or after a hole in the archive");
    }
    return lines;
  }
}
