package dev.segue.sinks.console;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.PrintStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the first rows of each batch that has any. After a crash a batch may be printed again. */
record ConsoleSink(StructType schema, boolean showsKinds, int mostRows, PrintStream out)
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
    Table table =
        new Table(
            showsKinds
                ? StructType.of(new Field("", Primitive.STRING)).plus(schema.fields())
                : schema);
    long count = 0;
    for (Batch batch : commit.rows()) {
      for (int row = 0; row < batch.size() && count + row < mostRows; row++) {
        List<@Nullable Object> cells = batch.row(row);
        if (showsKinds) {
          cells.add(0, batch.isDelete(row) ? "delete" : "put");
        }
        table.add(cells);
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
