package dev.segue.sinks.spool;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads the files of {@link SpoolWriter} partition by partition, in bounded memory. */
public final class SpoolReader {
  /** Takes a partition's next rows. */
  public interface Receiver {
    void accept(String partition, StructType schema, Batch batch) throws IOException;
  }

  private final Storage storage;
  private final SpoolLimits limits;
  private final Map<String, StructType> schemasByDdl = new HashMap<>();

  SpoolReader(Storage storage, SpoolLimits limits) {
    this.storage = storage;
    this.limits = limits;
  }

  /** Gives a share's rows in {@link Segment#MERGE_ORDER}. */
  void read(Share share, Receiver receiver) throws IOException {
    Share rest = share;
    List<Segment> segments;
    do {
      segments = firstSegments(rest);
      List<Segment> window = new ArrayList<>();
      long bytes = 0;
      for (Segment segment : segments) {
        window.add(segment);
        bytes += segment.length();
        rest = share.following(segment);
        if (bytes >= limits.readAheadBytes()) {
          readWindow(window, receiver);
          window.clear();
          bytes = 0;
        }
      }
      readWindow(window, receiver);
    } while (segments.size() == limits.segments());
  }

  /** A share's first segments in order, as many as the limit allows. */
  List<Segment> firstSegments(Share share) throws IOException {
    NavigableSet<Segment> next = new TreeSet<>(Segment.MERGE_ORDER);
    for (String file : share.files()) {
      for (Segment segment : readIndex(file)) {
        if (share.contains(segment)) {
          next.add(segment);
          if (next.size() > limits.segments()) {
            next.pollLast();
          }
        }
      }
    }
    return List.copyOf(next);
  }

  private List<Segment> readIndex(String path) throws IOException {
    ByteReader index;
    try (InputFile file = storage.open(path)) {
      long end = file.length() - Integer.BYTES;
      if (end < 0) {
        throw Frames.damaged(file);
      }
      byte[] tail = new byte[Integer.BYTES];
      file.readFully(end, tail, 0, tail.length);
      int length = ByteBuffer.wrap(tail).getInt();
      index = new ByteReader(Frames.unpack(Frames.read(file, end - length, length)));
    }
    List<StructType> schemas = new ArrayList<>();
    for (int left = index.readVarInt(); left > 0; left--) {
      schemas.add(schemasByDdl.computeIfAbsent(index.readString(), TypeParser::parseSchema));
    }
    List<Segment> segments = new ArrayList<>();
    long offset = 0;
    for (int left = index.readVarInt(); left > 0; left--) {
      Segment segment =
          new Segment(
              index.readString(),
              schemas.get(index.readVarInt()),
              path,
              offset,
              index.readVarInt());
      segments.add(segment);
      offset += segment.length();
    }
    return segments;
  }

  /** Opens each file once for all its segments here, since that is a request to an object store. */
  private void readWindow(List<Segment> window, Receiver receiver) throws IOException {
    Map<String, List<Integer>> byFile =
        IntStream.range(0, window.size())
            .boxed()
            .collect(Collectors.groupingBy(at -> window.get(at).file()));
    byte[][] frames = new byte[window.size()][];
    for (Map.Entry<String, List<Integer>> wanted : byFile.entrySet()) {
      try (InputFile file = storage.open(wanted.getKey())) {
        for (int at : wanted.getValue()) {
          frames[at] = Frames.read(file, window.get(at).offset(), window.get(at).length());
        }
      }
    }
    for (int at = 0; at < frames.length; at++) {
      Segment segment = window.get(at);
      receiver.accept(
          segment.partition(), segment.schema(), BatchCodec.decode(Frames.unpack(frames[at])));
    }
  }
}
