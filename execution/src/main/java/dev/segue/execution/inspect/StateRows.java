package dev.segue.execution.inspect;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.checkpoint.record.StateRecord;
import dev.segue.checkpoint.state.StateStores;
import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.execution.state.StateVersions;
import dev.segue.job.run.RunOptions;
import dev.segue.planner.context.PlannerContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads one step's state as rows, with one key group on the heap at a time. The rows of several
 * tables share the columns that have one name and type.
 *
 * @param folder a private copy of the checkpoint
 */
record StateRows(CommitRecord commit, StateRecord step, String folder, PlannerContext planner) {
  private static final Field TABLE = new Field("_table", Primitive.STRING);

  private interface GroupReader {
    void read(Function<String, KeyValueStore> stores) throws IOException;
  }

  void read(Function<StructType, BatchConsumer> receiver) throws IOException {
    Node definition = commit.overview().definitions().get(step.tables().get(0).folder());
    if (definition != null) {
      readThroughOperator(NodeReader.read(definition, StoredStep.class), receiver);
    } else if (step.tables().stream().anyMatch(table -> table.schema() == null)) {
      throw new SegueException(
              "an earlier version of Segue stored this state, without its columns.")
          .withNote("Let this version commit one batch first.");
    } else if (step.tables().stream()
        .anyMatch(table -> Holdings.viewOf(table).form().needsOperator())) {
      throw new SegueException(
          "this state cannot be shown, since the step's expressions use a secret, which the checkpoint does not keep.");
    } else {
      readTables(plainTables(), receiver);
    }
  }

  private void readThroughOperator(StoredStep stored, Function<StructType, BatchConsumer> receiver)
      throws IOException {
    boolean showsResults =
        step.tables().stream()
            .anyMatch(table -> Holdings.viewOf(table).form() == TableView.Form.RESULTS);
    try (Resources resources = new Resources()) {
      // Here every column counts as used, which the layout of a step's held rows would refuse.
      StepPlan plan =
          replan(stored, step.hasRun() && !showsResults ? step.layout() : null, resources);
      List<StateTable> tables = requireNonNull(plan.state()).tables();
      try (Operator operator = plan.operator().get()) {
        if (showsResults) {
          List<Field> output = plan.lineage().output().fields();
          List<Field> added = output.subList(stored.columns().size(), output.size());
          List<ShownTable> shown = plainTables();
          tables.stream()
              .filter(table -> table.view().form() == TableView.Form.RESULTS)
              .forEach(
                  table ->
                      shown.add(
                          new OperatorRows(
                              table, added, (stores, out) -> show(operator, stores, out))));
          readTables(shown, receiver);
        } else {
          BatchConsumer out = receiver.apply(plan.lineage().output());
          forEachGroup(tables, stores -> show(operator, stores, out));
        }
      }
    }
  }

  private void show(Operator operator, Function<String, KeyValueStore> stores, BatchConsumer out)
      throws IOException {
    InspectionContext context =
        new InspectionContext(
            commit.batchId() + 1,
            new Watermarks(step.closedThrough(), KeyValueStore.FINISH),
            stores,
            out,
            planner::warn);
    operator.beginGroup(context);
    operator.showState(context);
    operator.finish(context);
  }

  private StepPlan replan(StoredStep stored, @Nullable StateLayout layout, Resources resources) {
    try {
      return stored.plan(step.step(), layout, commit, planner, resources);
    } catch (SegueException e) {
      throw e.within(step.step())
          .withNote(
              "If the step calls a function of your program, read its state there, with `Session.checkpoint`.");
    }
  }

  private List<StateTable> storedTables() {
    return step.tables().stream().map(table -> requireNonNull(table.schema())).toList();
  }

  /** The tables that can be shown by their schemas. */
  private List<ShownTable> plainTables() {
    List<ShownTable> shown = new ArrayList<>();
    for (StateTable table : storedTables()) {
      TableView.Form form = table.view().form();
      if (form != TableView.Form.INTERNAL && !form.needsOperator()) {
        shown.add(new TableRows(table));
      }
    }
    return shown;
  }

  private void readTables(List<ShownTable> tables, Function<StructType, BatchConsumer> receiver)
      throws IOException {
    List<Field> columns = new ArrayList<>(tables.size() > 1 ? List.of(TABLE) : List.of());
    Map<ShownTable, List<Integer>> places = new HashMap<>();
    tables.forEach(table -> places.put(table, place(table, columns)));
    BatchConsumer out = receiver.apply(new StructType(columns));
    forEachGroup(
        storedTables(),
        stores -> {
          for (ShownTable table : tables) {
            List<Integer> own = requireNonNull(places.get(table));
            table.read(stores, rows -> out.accept(spread(rows, table.name(), own, columns)));
          }
        });
  }

  /** A table's rows with the columns of all tables, given the places of its own. */
  private static Batch spread(Batch rows, String table, List<Integer> places, List<Field> columns) {
    List<Vector> spread = new ArrayList<>();
    for (Field column : columns) {
      int own = places.indexOf(spread.size());
      spread.add(
          own >= 0
              ? rows.column(own)
              : column.equals(TABLE)
                  ? Vectors.constant(TABLE.type(), table, rows.size())
                  : Vectors.nulls(column.type(), rows.size()));
    }
    return new Batch(spread, rows.size());
  }

  /** Adds a table's columns to those of the others, and returns where each of them went. */
  private static List<Integer> place(ShownTable table, List<Field> columns) {
    List<Integer> places = new ArrayList<>();
    for (Field field : table.columns().fields()) {
      int found = new StructType(columns).find(field.name());
      boolean isShared =
          found >= 0 && columns.get(found).type().equals(field.type()) && !places.contains(found);
      places.add(isShared ? found : columns.size());
      if (!isShared) {
        columns.add(found < 0 ? field : new Field(table.name() + "_" + field.name(), field.type()));
      }
    }
    return places;
  }

  private void forEachGroup(List<StateTable> tables, GroupReader reader) throws IOException {
    try (StateStores stores = new StateStores(planner.storage(), RunOptions.StateBackend.MEMORY)) {
      for (int group = 0; group < commit.keyGroups(); group++) {
        // An update that is closed unfinished writes nothing, and frees its group.
        try (Resources updates = new Resources()) {
          Map<String, KeyValueStore> opened = new HashMap<>();
          for (StateRecord.Table table : step.tables()) {
            StateUpdate update =
                stores.begin(
                    new StateUpdate.Request(
                        StateVersions.folderOf(table, folder),
                        table.version(),
                        "",
                        group,
                        group + 1,
                        KeyValueStore.FINISH,
                        0));
            updates.keep(table.folder(), update);
            opened.put(tables.get(opened.size()).name(), update.group(group));
          }
          reader.read(name -> requireNonNull(opened.get(name)));
        }
      }
    }
  }
}
