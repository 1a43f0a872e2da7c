package dev.segue.expressions.function.nested;

import dev.segue.expressions.kernel.KernelCall;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;

/**
 * Numbers the distinct values within each row of a batch, in order of arrival. A null is a value.
 */
final class ElementTable {
  private final KeyTable table = new KeyTable(16);
  private final ByteWriter key = new ByteWriter(32);

  int size() {
    return table.size();
  }

  /** A value's number. A value that is new to its row gets the former {@link #size}. */
  int number(int row, Vector values, int position) {
    return table.add(encode(row, values, position));
  }

  /** Adds a value, and says whether it is new to its row. */
  boolean add(int row, Vector values, int position) {
    return table.size() == number(row, values, position);
  }

  /** Adds all the elements that an argument has in a row. */
  void addAll(KernelCall rows, int argument, int row) {
    for (int i = rows.start(argument, row); i < rows.end(argument, row); i++) {
      number(row, rows.elements(argument), i);
    }
  }

  boolean contains(int row, Vector values, int position) {
    return find(row, values, position) >= 0;
  }

  /** A value's number, or -1. */
  int find(int row, Vector values, int position) {
    return table.find(encode(row, values, position));
  }

  private ByteWriter encode(int row, Vector values, int position) {
    key.resize(0);
    key.writeInt(row);
    ValueCodec.writeKey(values, position, key);
    return key;
  }
}
