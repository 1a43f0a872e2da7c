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
        .anyMatch(table -> Holdings.viewOf(table).form() == TableView.Form.OUTPUT)) {
      throw new SegueException(
          "this state cannot be shown, since the step's expressions use a secret, which the checkpoint does not keep.");
    } else {
      readTables(
          step.tables().stream().map(table -> requireNonNull(table.schema())).toList(), receiver);
    }
  }

  private void readThroughOperator(StoredStep stored, Function<StructType, BatchConsumer> receiver)
      throws IOException {
    try (Resources resources = new Resources()) {
      StepPlan plan = replan(stored, resources);
      BatchConsumer out = receiver.apply(plan.lineage().output());
      try (Operator operator = plan.operator().get()) {
        forEachGroup(
            requireNonNull(plan.state()).tables(),
            stores -> {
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
            });
      }
    }
  }

  private StepPlan replan(StoredStep stored, Resources resources) {
    try {
      return stored.plan(step, commit, planner, resources);
    } catch (SegueException e) {
      throw e.within(step.step())
          .withNote(
              "If the step calls a function of your program, read its state there, with `Session.checkpoint`.");
    }
  }

  private void readTables(List<StateTable> all, Function<StructType, BatchConsumer> receiver)
      throws IOException {
    List<TableRows> tables =
        all.stream()
            .filter(table -> table.view().form() != TableView.Form.INTERNAL)
            .map(TableRows::new)
            .toList();
    List<Field> columns = new ArrayList<>(tables.size() > 1 ? List.of(TABLE) : List.of());
    Map<TableRows, List<Integer>> places = new HashMap<>();
    tables.forEach(table -> places.put(table, place(table, columns)));
    BatchConsumer out = receiver.apply(new StructType(columns));
    forEachGroup(
        all,
        stores -> {
          for (TableRows table : tables) {
            Batch rows = table.read(stores.apply(table.name()));
            List<Vector> spread = new ArrayList<>();
            for (Field column : columns) {
              int own = requireNonNull(places.get(table)).indexOf(spread.size());
              spread.add(
                  own >= 0
                      ? rows.column(own)
                      : column.equals(TABLE)
                          ? Vectors.constant(TABLE.type(), table.name(), rows.size())
                          : Vectors.nulls(column.type(), rows.size()));
            }
            out.accept(new Batch(spread, rows.size()));
          }
        });
  }

  /** Adds a table's columns to those of the others, and returns where each of them went. */
  private static List<Integer> place(TableRows table, List<Field> columns) {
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
