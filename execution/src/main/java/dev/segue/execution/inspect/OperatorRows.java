package dev.segue.execution.inspect;

import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * A table with the form {@link TableView.Form#RESULTS}, whose rows its step's operator gives.
 *
 * @param added the columns that the step adds to its input's
 */
record OperatorRows(StateTable table, List<Field> added, Source operator) implements ShownTable {
  /** Has the operator show one key group. */
  interface Source {
    void show(Function<String, KeyValueStore> stores, BatchConsumer out) throws IOException;
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  public StructType columns() {
    TableView view = table.view();
    return new StructType(
        table.key().plus(added).fields().stream()
            .filter(field -> !view.hidden().contains(field.name()))
            .map(
                field ->
                    new Field(
                        view.renamed().getOrDefault(field.name(), field.name()), field.type()))
            .toList());
  }

  @Override
  public void read(Function<String, KeyValueStore> stores, BatchConsumer out) throws IOException {
    operator.show(stores, out);
  }
}
