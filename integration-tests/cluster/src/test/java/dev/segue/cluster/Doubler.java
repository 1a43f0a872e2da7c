package dev.segue.cluster;

import dev.segue.api.Operator;
import dev.segue.api.Row;
import java.util.function.Consumer;

/** A user's operator, which executors can get only through {@code --jars}. */
public final class Doubler extends Operator<Operator.NoProperties> {
  @Override
  public void processRow(Row row, Consumer<Row> out) {
    out.accept(row.with("id", 2 * row.getLong("id")));
  }
}
