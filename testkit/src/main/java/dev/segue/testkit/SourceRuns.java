package dev.segue.testkit;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Calls a source as the engine does, in runs that share a checkpoint. */
final class SourceRuns<O extends Record> implements AutoCloseable {
  /** Small, so that a few rows make several batches. */
  private static final int TARGET_ROWS = 2;

  private static final int TARGET_BYTES = 64 << 20;

  private final SourceDefinition<O> definition;
  private final O options;
  private final Clock clock;
  private final SourceContext.End end;
  private final ScratchFolder checkpoint = new ScratchFolder();
  private @Nullable SourceColumns columns;
  private @Nullable Node position;
  private boolean started;
  private long epoch;
  private @Nullable Context context;
  private @Nullable Source source;

  SourceRuns(
      SourceDefinition<O> definition, Map<String, ?> options, Clock clock, SourceContext.End end) {
    this.definition = definition;
    this.options = ContractContext.readOptions(definition, options);
    this.clock = clock;
    this.end = end;
  }

  /** Ends any run, and starts one from the last commit. */
  void restart() throws IOException {
    endRun();
    epoch++;
    context = new Context();
    if (columns == null) {
      columns = definition.columns(options, context);
    }
    position = ContractContext.stored(definition.check(options, Set.of(), position, context));
    source = definition.open(options, context);
    savePosition();
  }

  Source source() {
    return requireNonNull(source);
  }

  StructType schema() {
    return requireNonNull(columns).schema();
  }

  /**
   * Reads a batch and moves past it, without a commit. Returns its rows as {@link #textOf} does.
   */
  List<String> readBatch() throws IOException {
    List<String> rows = new ArrayList<>();
    List<Node> results = new ArrayList<>();
    for (Split split : source().plan()) {
      Split copy = ContractContext.shipped(split, Split.class);
      List<String> first = new ArrayList<>();
      List<String> second = new ArrayList<>();
      read(split, first);
      results.add(read(copy, second));
      ContractContext.require(
          first.equals(second),
          "a split must give the same rows when it is read again, but it did not: " + split);
      rows.addAll(first);
    }
    source().advance(results);
    return rows;
  }

  void commit() throws IOException {
    started = true;
    savePosition();
  }

  /** Each row's first columns as JSON, in which equal values are equal. */
  static List<String> textOf(Batch batch, int columns) {
    return IntStream.range(0, batch.size())
        .mapToObj(row -> NodeJson.compact(NodeWriter.write(batch.row(row).subList(0, columns))))
        .toList();
  }

  @Override
  public void close() throws IOException {
    try {
      endRun();
    } finally {
      checkpoint.delete();
    }
  }

  private Node read(Split split, List<String> rows) throws IOException {
    Context run = requireNonNull(context);
    List<DataType> types = run.projection().schema().fields().stream().map(Field::type).toList();
    return split.read(
        run,
        run,
        batch -> {
          ContractContext.require(batch.origin() != null, "each batch must have an origin");
          List<DataType> given = batch.columns().stream().map(Vector::type).toList();
          ContractContext.require(
              given.size() == types.size()
                  && IntStream.range(0, given.size())
                      .allMatch(
                          at ->
                              given.get(at) == Primitive.VOID
                                  || given.get(at).equals(types.get(at))),
              "a batch has the types " + given + ", but the projection has " + types);
          rows.addAll(textOf(batch, schema().size()));
        });
  }

  private void savePosition() throws IOException {
    position = ContractContext.stored(source().position());
    source().committed();
  }

  private void endRun() throws IOException {
    try (Context ending = context;
        Source closing = source) {
      context = null;
      source = null;
    }
  }

  private final class Context extends ContractContext implements SourceContext, ReadProblems {
    Context() {
      super(clock);
    }

    @Override
    public End end() {
      return end;
    }

    @Override
    public @Nullable Node position() {
      return position;
    }

    @Override
    public boolean hasStarted() {
      return started;
    }

    @Override
    public SourceColumns columns() {
      return requireNonNull(columns);
    }

    @Override
    public Projection projection() {
      return Projection.all(schema().plus(definition.metadataColumns(options).fields()));
    }

    @Override
    public long targetRows() {
      return TARGET_ROWS;
    }

    @Override
    public long targetBytes() {
      return TARGET_BYTES;
    }

    @Override
    public String durableFolder() {
      return checkpoint.path().toString();
    }

    @Override
    public long epoch() {
      return epoch;
    }

    @Override
    public void gap(String description) {
      throw new AssertionError("the source passed over data: " + description);
    }

    @Override
    public void malformed(String place, String record, String message) {
      throw new AssertionError("the source could not read " + place + ": " + message);
    }

    /** The options may leave fields out on purpose. */
    @Override
    public void unknownField(String name, String place) {}
  }
}
