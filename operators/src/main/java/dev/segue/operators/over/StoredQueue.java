package dev.segue.operators.over;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A partition's queue of records, each a position and some bytes. Its two ends are in the
 * partition's summary, and its middle is in parts of about a kilobyte. So a short queue needs no
 * part, and a long one costs a batch no more than a short one.
 */
final class StoredQueue {
  private static final int PART_BYTES = 1024;

  private final PartitionState state;
  private final int tag;
  private final ByteWriter name = new ByteWriter(16);
  private final ByteReader view = new ByteReader(new byte[0]);
  private ByteWriter front = new ByteWriter(64);
  private ByteWriter back = new ByteWriter(64);
  private int frontStart;

  /** Where the first record's bytes start and end, and its position, once it has been read. */
  private int firstStart;

  private int firstEnd;
  private long firstPosition;
  private long firstPart;
  private long endPart;

  /** The tag starts its parts' names, and so sets them apart from the function's other parts. */
  StoredQueue(PartitionState state, int tag) {
    this.state = state;
    this.tag = tag;
  }

  /** Becomes the queue that {@link #save} wrote, or an empty one. */
  void restore(@Nullable ByteReader summary) {
    front.resize(0);
    back.resize(0);
    frontStart = 0;
    firstEnd = 0;
    firstPart = summary == null ? 0 : summary.readVarLong();
    endPart = summary == null ? 0 : summary.readVarLong();
    if (summary != null) {
      readSized(summary, front);
      readSized(summary, back);
    }
  }

  void save(ByteWriter summary) {
    summary.writeVarLong(firstPart);
    summary.writeVarLong(endPart);
    summary.writeSized(front.array(), frontStart, front.size() - frontStart);
    summary.writeSized(back.array(), 0, back.size());
  }

  boolean isEmpty() {
    return frontStart == front.size() && firstPart == endPart && back.size() == 0;
  }

  /** Whether it has a record, and the first is before a position. */
  boolean startsBefore(long position) {
    return !isEmpty() && firstPosition() < position;
  }

  long firstPosition() {
    readFirst();
    return firstPosition;
  }

  /** The first record's bytes, which are valid until the next call. */
  ByteReader first() {
    readFirst();
    view.reset(front.array(), firstStart, firstEnd - firstStart);
    return view;
  }

  /** Removes the first record, and returns its bytes as {@link #first} does. */
  ByteReader remove() {
    ByteReader first = first();
    frontStart = firstEnd;
    return first;
  }

  void add(long position, ByteReader bytes) {
    back.writeZigZag(position);
    back.writeSized(bytes.array(), bytes.position(), bytes.remaining());
    if (back.size() >= PART_BYTES) {
      state.putPart(nameOf(endPart++), back);
      back.resize(0);
    }
  }

  /** Visits each record's bytes in order. */
  void forEach(Consumer<ByteReader> visitor) {
    visit(new ByteReader(front.array(), frontStart, front.size() - frontStart), visitor);
    for (long part = firstPart; part < endPart; part++) {
      visit(requireNonNull(state.getPart(nameOf(part))), visitor);
    }
    visit(back.reader(), visitor);
  }

  private void visit(ByteReader records, Consumer<ByteReader> visitor) {
    while (records.hasMore()) {
      records.readZigZag();
      int length = records.readVarInt();
      view.reset(records.array(), records.skip(length), length);
      visitor.accept(view);
    }
  }

  private void readFirst() {
    if (firstEnd > frontStart) {
      return;
    }
    if (frontStart == front.size()) {
      refill();
    }
    view.reset(front.array(), frontStart, front.size() - frontStart);
    firstPosition = view.readZigZag();
    int length = view.readVarInt();
    firstStart = view.position();
    firstEnd = firstStart + length;
  }

  private void refill() {
    front.resize(0);
    frontStart = 0;
    if (firstPart == endPart) {
      ByteWriter empty = front;
      front = back;
      back = empty;
    } else {
      ByteReader part = requireNonNull(state.getPart(nameOf(firstPart)));
      front.write(part.array(), part.position(), part.remaining());
      state.deletePart(nameOf(firstPart++));
    }
  }

  private ByteWriter nameOf(long part) {
    name.resize(0);
    name.writeByte(tag);
    name.writeVarLong(part);
    return name;
  }

  private static void readSized(ByteReader in, ByteWriter out) {
    int length = in.readVarInt();
    out.write(in.array(), in.skip(length), length);
  }
}
