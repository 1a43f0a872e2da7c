package dev.segue.execution.inspect;

import static java.util.Objects.requireNonNullElse;

import dev.segue.checkpoint.log.CheckpointCopy;
import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.checkpoint.log.RunMarker;
import dev.segue.checkpoint.record.Claims;
import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.checkpoint.record.SourceRecord;
import dev.segue.checkpoint.record.StateRecord;
import dev.segue.checkpoint.state.StateFile;
import dev.segue.execution.sequence.ActiveSource;
import dev.segue.execution.start.ForkGuard;
import dev.segue.execution.start.QueryContext;
import dev.segue.execution.state.StateVersions;
import dev.segue.expressions.ExpressionCompiler;
import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.StoredQuery;
import dev.segue.job.run.TestHooks;
import dev.segue.planner.context.Catalog;
import dev.segue.planner.context.PlannerContext;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import dev.segue.storage.ProcessFolder;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a checkpoint without its job.
 *
 * @param options give the user's functions and connectors
 */
public record CheckpointInspector(
    String folder, Map<String, String> hadoop, RunOptions options, TestHooks hooks)
    implements StoredQuery {
  private interface Work<T> {
    T run(Storage storage) throws IOException;
  }

  @Override
  public QueryStatus status() {
    return using(
        storage ->
            RunMarker.complete(latest(storage).status(), storage, folder, hooks.clock().instant()));
  }

  @Override
  public List<State> states() {
    CommitRecord commit = using(this::latest);
    List<State> states = new ArrayList<>();
    named(commit)
        .forEach(
            (name, step) -> {
              Holdings held = Holdings.of(step, commit.overview().tables());
              long bytes =
                  step.tables().stream()
                      .flatMap(table -> table.version().files().stream())
                      .mapToLong(StateFile::bytes)
                      .sum();
              states.add(new State(name, step.step(), held.rows(), bytes, held.waitsFor()));
            });
    return states;
  }

  /** Reads a copy, since a running query deletes the files of older commits. */
  @Override
  public void readState(
      String name,
      @Nullable String where,
      Function<StructType, BatchConsumer> receiver,
      Consumer<String> warnings) {
    using(
        storage -> {
          try (ProcessFolder copy = ProcessFolder.create("state")) {
            String local = copy.path().toString();
            CommitRecord commit =
                read(
                    new CheckpointCopy(storage, folder, local)
                        .copy(
                            entry -> filesOf(Stream.of(stepNamed(name, read(entry)))), List.of()));
            PlannerContext planner =
                new PlannerContext(
                    new PlannerContext.Settings(local, Map.of(), options.functions()),
                    Catalog.load(options.classLoader()),
                    storage,
                    options.classLoader(),
                    hooks.clock(),
                    warnings);
            new StateRows(commit, stepNamed(name, commit), local, planner)
                .read(
                    where == null
                        ? receiver
                        : columns -> filtered(where, columns, planner, receiver));
            return commit;
          }
        });
  }

  @Override
  public QueryStatus fork(String target) {
    String to = StoragePaths.resolve("", target);
    return using(
        storage -> {
          Claims claims = latest(storage).claims().ofFork();
          requireFree(to, storage);
          new ForkGuard(claims).requireOwnFolder(to);
          CheckpointCopy copy = new CheckpointCopy(storage, folder, to);
          try (Closeable uncommitted = copy::discard) {
            CommitRecord original =
                read(
                    copy.copy(
                        entry -> {
                          CommitRecord commit = read(entry);
                          return filesOf(
                              Stream.concat(
                                  commit.state().stream(), commit.departedState().stream()));
                        },
                        List.of(ActiveSource.FOLDER)));
            CommitRecord fork = original.fork(forkedSources(original));
            copy.commit(NodeWriter.write(fork));
            return fork.status();
          }
        });
  }

  @Override
  public String toString() {
    return "checkpoint " + folder;
  }

  private void requireFree(String to, Storage storage) throws IOException {
    if (StoragePaths.isWithin(StoragePaths.withoutLinks(to), StoragePaths.withoutLinks(folder))) {
      throw new SegueException(
          "the fork " + to + " would lie inside the checkpoint. Give it a folder of its own.");
    } else if (storage.stat(to).filter(found -> !found.isFolder()).isPresent()
        || !storage.list(to).isEmpty()) {
      throw new SegueException(
          to + " is not an empty folder, and is left as it is. Give the fork a new one.");
    }
  }

  private Map<String, SourceRecord> forkedSources(CommitRecord original) {
    Catalog catalog = Catalog.load(options.classLoader());
    Map<String, SourceRecord> sources = new LinkedHashMap<>(original.sources());
    sources.replaceAll(
        (name, source) -> {
          Node position = source.position();
          try {
            return position == null
                ? source
                : source.at(catalog.source(source.kind()).forked(position), source.started());
          } catch (SegueException e) {
            throw e.withNote(
                "A fork needs each source that the query has read. Give yours with `--jars`.");
          }
        });
    return sources;
  }

  private static BatchConsumer filtered(
      String where,
      StructType columns,
      PlannerContext planner,
      Function<StructType, BatchConsumer> receiver) {
    long now = Values.micros(planner.clock().instant());
    Kernel condition;
    try {
      condition =
          new ExpressionCompiler(columns, planner.environment(() -> now))
              .compileCondition(ExpressionParser.parse(where));
    } catch (SegueException e) {
      throw e.within("where");
    }
    BatchConsumer out = receiver.apply(columns);
    return rows -> {
      if (rows.size() > 0) {
        Vector holds = condition.evaluate(rows);
        out.accept(rows.where(row -> Boolean.TRUE.equals(holds.value(row))));
      }
    };
  }

  private static List<String> filesOf(Stream<StateRecord> steps) {
    return steps
        .flatMap(step -> step.tables().stream())
        .flatMap(
            table ->
                table.version().files().stream()
                    .map(file -> StateVersions.pathOf(table) + "/" + file.name()))
        .toList();
  }

  private static StateRecord stepNamed(String name, CommitRecord commit) {
    Map<String, StateRecord> steps = named(commit);
    StateRecord step = steps.get(name);
    if (step == null) {
      throw Names.unknown("stateful step", name, steps.keySet());
    }
    return step;
  }

  /** A step without a name goes by its kind, and takes no name that the job gave. */
  private static Map<String, StateRecord> named(CommitRecord commit) {
    List<String> given =
        commit.state().stream().flatMap(step -> Stream.ofNullable(step.name())).toList();
    Map<String, StateRecord> steps = new LinkedHashMap<>();
    for (StateRecord step : commit.state()) {
      String stem = requireNonNullElse(step.name(), step.step());
      String name = stem;
      for (int rank = 2;
          steps.containsKey(name) || (!name.equals(step.name()) && given.contains(name));
          rank++) {
        name = stem + "-" + rank;
      }
      steps.put(name, step);
    }
    return steps;
  }

  private CommitRecord latest(Storage storage) throws IOException {
    return read(
        CheckpointLog.peek(storage, folder)
            .orElseThrow(() -> new SegueException("there is no checkpoint in " + folder)));
  }

  private CommitRecord read(Node entry) {
    return QueryContext.read(entry, folder);
  }

  private <T> T using(Work<T> work) {
    try (Storage storage = QueryContext.openStorage(hooks, hadoop)) {
      return work.run(storage);
    } catch (IOException | UncheckedIOException e) {
      throw Failures.explain(e);
    }
  }
}
