package dev.segue.operators.rank;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.TableView;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A group's first rows as bytes, in order. A record is a struct of the row's sort key, the length
 * of its columns, and those columns, as {@link ValueCodec} writes one. It is part of the checkpoint
 * format.
 */
final class RankedRows {
  private final ByteWriter bytes = new ByteWriter(256);
  private final ByteWriter columns = new ByteWriter(64);
  private final ByteReader view = new ByteReader(bytes.array());

  /** Where each record starts, and last where all end. */
  private int[] starts = new int[17];

  private int size;

  /** The type of a record. */
  static StructType typeOf(StructType columns) {
    return StructType.of(new Field("_order", Primitive.BINARY), new Field("_length", Primitive.INT))
        .plus(columns.fields());
  }

  /** How people see a table of records. */
  static TableView view(String one, String many) {
    return TableView.of(TableView.Form.STRUCTS, one, many, "is released")
        .hiding("_order", "_length");
  }

  int size() {
    return size;
  }

  void clear() {
    bytes.resize(0);
    size = 0;
  }

  void add(ByteWriter sortKey, Batch rows, int row) {
    columns.resize(0);
    for (int column = 0; column < rows.columns().size(); column++) {
      ValueCodec.write(rows.column(column), row, columns);
    }
    bytes.writeByte(1);
    bytes.writeVarLong(sortKey.size() + 1L);
    bytes.write(sortKey.array(), 0, sortKey.size());
    ValueCodec.writeWhole(columns.size(), bytes);
    bytes.write(columns.array(), 0, columns.size());
    endRecord();
  }

  void addFrom(RankedRows other, int index) {
    bytes.write(
        other.bytes.array(), other.starts[index], other.starts[index + 1] - other.starts[index]);
    endRecord();
  }

  /** Adds the record that a reader is at. */
  void addRecord(ByteReader in) {
    int start = in.position();
    in.skip(columnsLength(in));
    bytes.write(in.array(), start, in.position() - start);
    endRecord();
  }

  /** Takes back the last record, unless a limit keeps it. Returns whether it stays. */
  boolean keepsLast(Limit limit) {
    if (limit.keeps(size - 1, limit.ties() && tiesWithPrevious(size - 1))) {
      return true;
    }
    bytes.resize(starts[--size]);
    return false;
  }

  /** Becomes the array of records that {@link #writeArray} wrote, or an empty list. */
  void readArray(@Nullable ByteReader in) {
    clear();
    for (int left = in == null ? 0 : in.readVarInt() - 1; left > 0; left--) {
      addRecord(requireNonNull(in));
    }
  }

  void writeArray(ByteWriter out) {
    out.writeVarLong(size + 1L);
    writeRecords(out);
  }

  void writeRecords(ByteWriter out) {
    out.write(bytes.array(), 0, bytes.size());
  }

  /** Compares the sort keys of two records. */
  int compare(int index, RankedRows other, int otherIndex) {
    int length = at(index, 1).readVarInt() - 1;
    int start = view.position();
    int otherLength = other.at(otherIndex, 1).readVarInt() - 1;
    int otherStart = other.view.position();
    return Arrays.compareUnsigned(
        bytes.array(),
        start,
        start + length,
        other.bytes.array(),
        otherStart,
        otherStart + otherLength);
  }

  boolean tiesWithPrevious(int index) {
    return index > 0 && compare(index - 1, this, index) == 0;
  }

  /** Whether another list has the same record at an index. */
  boolean agreesAt(int index, RankedRows other) {
    return index < other.size
        && Arrays.equals(
            bytes.array(),
            starts[index],
            starts[index + 1],
            other.bytes.array(),
            other.starts[index],
            other.starts[index + 1]);
  }

  /** Appends a record's columns. */
  void readColumns(int index, StructBuilder rows) {
    columnsLength(at(index, 0));
    ValueCodec.readRow(view, rows);
  }

  private ByteReader at(int index, int offset) {
    view.reset(bytes.array(), starts[index] + offset, starts[index + 1] - starts[index] - offset);
    return view;
  }

  /** Reads a record up to its columns, and returns their length. */
  private static int columnsLength(ByteReader record) {
    record.skip(1);
    record.skip(record.readVarInt() - 1);
    record.skip(1);
    return (int) record.readZigZag();
  }

  private void endRecord() {
    if (size + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
    }
    starts[++size] = bytes.size();
  }
}
