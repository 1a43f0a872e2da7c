package dev.segue.sinks.spool;

import dev.segue.storage.FileInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Divides the rows that wait among tasks, from the files' indexes alone. */
record SharePlanner(SpoolReader reader, SpoolLimits limits, Spool.Encoding encoding) {
  /**
   * Shares of about equal size. One ends within a partition only where it has enough of that for a
   * whole file.
   */
  List<Share> divide(List<FileInfo> waiting, int tasks) throws IOException {
    Share all = Share.all(waiting.stream().map(FileInfo::path).toList());
    if (tasks == 1) {
      return List.of(all);
    }
    long target = Math.max(1, waiting.stream().mapToLong(FileInfo::length).sum() / tasks);
    List<Share> shares = new ArrayList<>();
    Set<String> files = new TreeSet<>();
    Segment after = null;
    Segment last = null;
    long bytes = 0;
    long partitionBytes = 0;
    List<Segment> segments;
    do {
      segments = reader.firstSegments(last == null ? all : all.following(last));
      for (Segment segment : segments) {
        if (encoding.needsOneTask(segment.partition())) {
          return List.of(all);
        }
        if (last == null || !last.partition().equals(segment.partition())) {
          partitionBytes = 0;
        }
        if (bytes >= target && (partitionBytes == 0 || partitionBytes >= limits.fileBytes())) {
          shares.add(new Share(List.copyOf(files), after, last));
          files.clear();
          after = last;
          bytes = 0;
          partitionBytes = 0;
        }
        files.add(segment.file());
        bytes += segment.length();
        partitionBytes += segment.length();
        last = segment;
      }
    } while (segments.size() == limits.segments());
    shares.add(new Share(List.copyOf(files), after, last));
    return shares;
  }
}
