package dev.segue.cli.terminal;

import dev.segue.api.internal.TextTable;
import dev.segue.formats.json.JsonEncoder;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/** Prints the first rows that it is given. */
public abstract sealed class RowPrinter implements BatchConsumer {
  private final long mostRows;
  private long count;

  private RowPrinter(long mostRows) {
    this.mostRows = mostRows;
  }

  /** Prints a table, once it has all the rows. */
  public static RowPrinter table(
      StructType columns, boolean hasChanges, long mostRows, PrintStream out) {
    return new Table(new TextTable(columns, hasChanges, TextTable.WIDEST_CELL), mostRows, out);
  }

  /** Prints each row at once, as a line of JSON. A delete has the field {@code _deleted}. */
  public static RowPrinter json(StructType columns, long mostRows, PrintStream out) {
    return new JsonLines(columns, mostRows, out);
  }

  @Override
  public final void accept(Batch rows) throws IOException {
    long room = mostRows - count;
    count += rows.size();
    if (room > 0 && rows.size() > 0) {
      print(room >= rows.size() ? rows : rows.where(row -> row < room));
    }
  }

  /** Ends the rows, of which so many more were never given. */
  public void finish(long withheld) {}

  abstract void print(Batch rows) throws IOException;

  private static final class Table extends RowPrinter {
    private final TextTable table;
    private final PrintStream out;

    Table(TextTable table, long mostRows, PrintStream out) {
      super(mostRows);
      this.table = table;
      this.out = out;
    }

    @Override
    void print(Batch rows) {
      for (int row = 0; row < rows.size(); row++) {
        table.add(rows, row);
      }
    }

    @Override
    public void finish(long withheld) {
      long all = super.count + withheld;
      long shown = Math.min(super.count, super.mostRows);
      out.println(
          table
              + (shown < all
                  ? "the first "
                      + shown
                      + " of "
                      + Figures.count(all, "row")
                      + "; `--rows` shows more"
                  : Figures.count(all, "row")));
    }
  }

  private static final class JsonLines extends RowPrinter {
    private final JsonEncoder puts;
    private final JsonEncoder deletes;
    private final PrintStream out;

    JsonLines(StructType columns, long mostRows, PrintStream out) {
      super(mostRows);
      puts = new JsonEncoder(columns);
      deletes = new JsonEncoder(columns.plus(List.of(new Field("_deleted", Primitive.BOOLEAN))));
      this.out = out;
    }

    @Override
    void print(Batch rows) throws IOException {
      List<Vector> columns = new ArrayList<>(rows.columns());
      columns.add(Vectors.constant(Primitive.BOOLEAN, true, rows.size()));
      Batch marked = rows.withColumns(columns);
      ByteWriter text = new ByteWriter(256);
      for (int row = 0; row < rows.size(); row++) {
        (rows.isDelete(row) ? deletes : puts).write(marked, row, text);
        text.writeByte('\n');
      }
      text.writeTo(out);
      if (out.checkError()) {
        throw new SegueException("standard output is closed.");
      }
    }
  }
}
