package dev.segue.operators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.MemoryStore;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.Combiner;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Outbox;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.step.Variables;
import dev.segue.spi.step.Watermarks;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.StructValue;
import dev.segue.spi.vector.Vectors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * Drives one step through the extension API, with one key group in memory. Each batch plans the
 * step anew, with the layout that the last one stored.
 *
 * <p>A row goes in as a list of SQL constants, and comes out as its values with spaces between.
 * Timestamps are seconds since 1970.
 */
public final class StepHarness {
  private final StepDefinition<?> definition;
  private final List<StreamType> inputs = new ArrayList<>();
  private final Map<String, MemoryStore> stores = new HashMap<>();
  private final List<String> output = new ArrayList<>();
  private final List<String> rejects = new ArrayList<>();
  private final List<Batch> table = new ArrayList<>();
  private Node properties;
  private OutputMode mode = OutputMode.APPEND;
  private Watermarks watermarks = Watermarks.NONE;
  private @Nullable StateLayout stored;
  private boolean keepsFailedRows;
  private long batchId;

  private StepHarness(StepDefinition<?> definition, String columns, Node properties) {
    this.definition = definition;
    this.properties = properties;
    inputs.add(StreamType.of(TypeParser.parseSchema(columns)));
  }

  /** A step over some columns, with properties as a job file has them. */
  public static StepHarness step(StepDefinition<?> definition, String columns, String yaml) {
    return new StepHarness(definition, columns, parse(yaml));
  }

  public StepHarness mode(OutputMode outputMode) {
    mode = outputMode;
    return this;
  }

  public StepHarness keepingFailedRows() {
    keepsFailedRows = true;
    return this;
  }

  /** Puts a column of the input under a watermark. */
  public StepHarness eventTime(String column, Duration delay) {
    StreamType input = inputs.get(0);
    inputs.set(0, input.withWatermark(Set.of(input.schema().indexOf(column)), delay));
    return this;
  }

  /** Gives the step a static table as its second input. */
  public StepHarness table(String columns, String... rows) {
    inputs.add(StreamType.of(TypeParser.parseSchema(columns)).asBounded());
    table.add(batchOf(inputs.get(1).schema(), rows));
    return this;
  }

  /** Changes the properties, as between two runs. */
  public StepHarness change(String yaml) {
    properties = parse(yaml);
    return this;
  }

  /** Sets the watermark with which the next batch ends. */
  public StepHarness watermark(long seconds) {
    watermarks = new Watermarks(watermarks.late(), seconds * 1_000_000);
    return this;
  }

  public StepPlan plan() {
    return plan(definition);
  }

  /** Runs a batch. */
  public StepHarness batch(String... rows) {
    return batch(batchOf(inputs.get(0).schema(), rows));
  }

  /** Runs a batch whose rows the step gets in several calls. */
  public StepHarness batch(Batch first, Batch... more) {
    output.clear();
    rejects.clear();
    StepPlan plan = plan();
    try {
      new Task()
          .run(
              plan,
              Stream.concat(Stream.of(first), Stream.of(more))
                  .filter(rows -> rows.size() > 0)
                  .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    batchId++;
    stored = plan.state() == null ? null : plan.state().layout();
    watermarks = new Watermarks(watermarks.closing(), watermarks.closing());
    return this;
  }

  /** Checks the last batch's rows, in order. */
  public StepHarness expect(String... rows) {
    assertThat(output).containsExactly(rows);
    return this;
  }

  /** Checks the rows that the last batch set aside, each after its reason. */
  public StepHarness expectRejects(String... rows) {
    assertThat(rejects).containsExactly(rows);
    return this;
  }

  /** Checks how many entries the state has. */
  public StepHarness expectEntries(int count) {
    assertThat(stores.values().stream().mapToInt(MemoryStore::size).sum()).isEqualTo(count);
    return this;
  }

  public void expectRefusal(String... texts) {
    assertThatThrownBy(this::plan)
        .isInstanceOf(SegueException.class)
        .hasMessageContainingAll(texts);
  }

  /** The rows that the last batch set aside. */
  public List<String> rejects() {
    return List.copyOf(rejects);
  }

  /** The bytes of all the values that have been put in the state. */
  public long bytesPut() {
    return stores.values().stream().mapToLong(MemoryStore::bytesPut).sum();
  }

  /** The last batch's rows. */
  public List<String> output() {
    return List.copyOf(output);
  }

  private <P extends Record> StepPlan plan(StepDefinition<P> step) {
    return step.plan(
        NodeReader.read(properties, step.propertiesType()),
        new TestStepContext(List.copyOf(inputs), mode, Optional.ofNullable(stored)));
  }

  private static Node parse(String yaml) {
    return NodeWriter.write(new Load(LoadSettings.builder().build()).loadFromString(yaml));
  }

  private static Batch batchOf(StructType schema, String... rows) {
    ExpressionCompiler constants =
        new ExpressionCompiler(StructType.EMPTY, TestStepContext.ENVIRONMENT);
    StructBuilder batch = new StructBuilder(schema, rows.length);
    for (String row : rows) {
      List<Expression> values = ExpressionParser.parse("struct(" + row + ")").children();
      for (int column = 0; column < schema.size(); column++) {
        Expression value = new Expression.Cast(values.get(column), schema.type(column), false);
        batch.field(column).appendValue(constants.evaluateConstant(value).value());
      }
      batch.endRow();
    }
    return batch.buildBatch();
  }

  private static List<String> show(Batch rows, int width) {
    return IntStream.range(0, rows.size())
        .mapToObj(row -> show(rows.row(row).subList(0, width)))
        .toList();
  }

  private static String show(List<?> values) {
    StringJoiner text = new StringJoiner(" ");
    for (Object value : values) {
      text.add(
          value instanceof StructValue struct
              ? "(" + show(struct.values()) + ")"
              : String.valueOf(value instanceof Instant time ? time.getEpochSecond() : value));
    }
    return text.toString();
  }

  /** Both sides of the step's exchange, for one batch. */
  private final class Task implements OperatorContext, Outbox {
    private long nextRow;
    private final ByteWriter message = new ByteWriter(64);
    private final List<String> kept = new ArrayList<>();
    private final BitSet dropped = new BitSet();

    void run(StepPlan plan, List<Batch> rows) throws IOException {
      Distribution distribution = plan.distributions().get(0);
      List<Batch> received = rows;
      if (distribution instanceof Distribution.Combined combined) {
        received = combine(combined.combiner().apply(this), rows);
      } else if (distribution instanceof Distribution.KeysOnly keysOnly) {
        received = combine(keysOnly.combiner().apply(this), rows);
      }
      try (Operator operator = plan.operator().get()) {
        operator.register(Variables.NONE);
        if (plan.state() != null) {
          stores.values().forEach(store -> store.begin(watermarks.closing()));
          operator.beginGroup(this);
        }
        for (Batch batch : received) {
          operator.process(0, batch, this);
        }
        if (plan.state() != null) {
          operator.onWatermark(this);
          stores.values().forEach(store -> store.evict(null));
        }
        operator.finish(this);
      }
      IntStream.range(0, kept.size())
          .filter(row -> !dropped.get(row))
          .forEach(row -> output.add(kept.get(row)));
    }

    private List<Batch> combine(Combiner combiner, List<Batch> rows) throws IOException {
      for (Batch batch : rows) {
        combiner.add(batch);
      }
      combiner.finish();
      StructType messages = TypeParser.parseSchema("bytes binary, sender int");
      return message.size() == 0
          ? List.of()
          : List.of(Batch.of(messages, List.of(List.of(message.toByteArray(), 0))));
    }

    @Override
    public void emit(Batch rows) {
      output.addAll(show(rows, rows.columns().size()));
    }

    @Override
    public <T> T table(int input, Class<T> type, Function<List<Batch>, T> build) {
      return build.apply(table);
    }

    @Override
    public KeyValueStore state(String name) {
      return stores.computeIfAbsent(name, unused -> new MemoryStore(watermarks.closing()));
    }

    @Override
    public long batchId() {
      return batchId;
    }

    @Override
    public long numberRows(int count) {
      nextRow += count;
      return nextRow - count;
    }

    @Override
    public void drop(int sender, int row) {
      dropped.set(row);
    }

    @Override
    public ByteWriter to(int hash) {
      return message;
    }

    @Override
    public int[] byGroup(int[] hashes, int count) {
      return Vectors.range(0, count);
    }

    @Override
    public void keep(Batch rows) {
      kept.addAll(show(rows, rows.columns().size()));
    }

    @Override
    public Watermarks watermarks() {
      return watermarks;
    }

    @Override
    public boolean keepsFailedRows() {
      return keepsFailedRows;
    }

    @Override
    public void reject(Rejection reason, StructType columns, Batch rows, String why) {
      show(rows, columns.size()).forEach(row -> rejects.add(Scalars.spell(reason) + ": " + row));
    }
  }
}
