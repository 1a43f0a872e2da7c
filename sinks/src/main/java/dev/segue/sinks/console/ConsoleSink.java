package dev.segue.sinks.console;

import dev.segue.api.internal.TextTable;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.PrintStream;

/** Prints the first rows of each batch that has any. After a crash a batch may be printed again. */
record ConsoleSink(
    StructType schema, boolean showsKinds, int mostRows, int widestCell, PrintStream out)
    implements Sink {
  @Override
  public String description() {
    return "console";
  }

  @Override
  public boolean isEphemeral() {
    return true;
  }

  @Override
  public Recovery recovery() {
    return Recovery.NONE;
  }

  @Override
  public void commit(Commit commit) {
    TextTable table = new TextTable(schema, showsKinds, widestCell);
    long count = 0;
    for (Batch batch : commit.rows()) {
      for (int row = 0; row < batch.size() && count + row < mostRows; row++) {
        table.add(batch, row);
      }
      count += batch.size();
    }
    if (count == 0) {
      return;
    }
    String shown = count > mostRows ? "the first " + mostRows + " of " : "";
    out.print(
        "Batch "
            + commit.batchId()
            + ": "
            + shown
            + count
            + (count == 1 ? " row\n" : " rows\n")
            + table
            + "\n");
    if (out.checkError()) {
      throw new SegueException("standard output is closed, so the `console` sink cannot print.");
    }
  }
}
