package dev.segue.execution.inspect;

import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.util.function.Function;

/** One of a step's state tables, as rows for people. */
interface ShownTable {
  String name();

  StructType columns();

  /** Gives the rows of one key group, given its part of each of the step's tables. */
  void read(Function<String, KeyValueStore> stores, BatchConsumer out) throws IOException;
}
