package dev.segue.examples.extending;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.Timers;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.OtherInput;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Values;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives the key and time of each request that gets no reply in time. The requests are the stream
 * that the step stands in, and the replies are its other input.
 */
public final class UnansweredStep extends StepDefinition<UnansweredStep.Properties> {
  private static final int REQUESTS = 0;
  private static final int REPLIES = 1;

  /** What a job gives it. */
  public record Properties(
      @Property(value = "The stream of replies.", fixed = true) OtherInput with,
      @Property("The column that a request and its reply share.") ColumnName key,
      @Property(value = "How long after its request a reply may come.", fixed = true)
          Duration within,
      @Property(value = StatePlan.NAME_MEANING, fixed = true) @Nullable String name) {}

  /** An input, with the positions of its key and its event time. */
  private record Side(StructType schema, int key, int time) {
    static Side of(StreamType input, ColumnName key) {
      if (input.eventTimes().size() != 1
          || !input.schema().type(Collections.min(input.eventTimes())).isTimestamp()) {
        throw new SegueException("each input needs one event time. Put a `watermark` on both.");
      }
      return new Side(
          input.schema(), input.schema().indexOf(key.name()), Collections.min(input.eventTimes()));
    }

    Expression column(int position) {
      return new Expression.ColumnReference(schema.name(position));
    }

    List<Expression> reads() {
      return List.of(column(key), column(time));
    }

    /** Late rows are set aside before the others move to their key's group. */
    Distribution byKey() {
      return new Distribution.ByKey(
          List.of(column(key)),
          () -> new EventTimeFilter(schema, time, EventTimeFilter.MissingTime.REJECTED));
    }
  }

  public UnansweredStep() {
    super("unanswered", Properties.class, "Finds the requests that get no reply in time.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    List<Side> sides =
        context.inputs().stream().map(input -> Side.of(input, properties.key())).toList();
    Side requests = sides.get(REQUESTS);
    Side replies = sides.get(REPLIES);
    Field key = requests.schema().fields().get(requests.key());
    Field time = requests.schema().fields().get(requests.time());
    DataType replyKey = replies.schema().type(replies.key());
    if (!StateTable.storedType(key.type()).equals(StateTable.storedType(replyKey))) {
      throw new SegueException(
          "the key is "
              + key.type()
              + " in the requests, but "
              + replyKey
              + " in the replies. Cast one of them.");
    }
    Lineage lineage =
        Lineage.builder()
            .generated(List.of(key, time))
            .reads(REQUESTS, requests.reads())
            .reads(REPLIES, replies.reads())
            .build();
    StatePlan state =
        StatePlan.of(
            properties.name(),
            new StateLayout("by " + key.name() + " within " + properties.within()),
            Timers.table("deadlines", StructType.of(key)),
            new StateTable("replies", StructType.of(key, time), StructType.EMPTY, List.of(1)));
    long within = Values.micros(properties.within());
    return StepPlan.of(lineage, () -> new Pairing(sides, within, lineage.output()))
        .distributed(requests.byKey(), replies.byKey())
        .keeping(state.withEventTimes(Set.of(1)).holdingBack(properties.within()));
  }

  /**
   * A waiting request is a timer at its deadline. A reply is kept while its request may yet come.
   */
  private static final class Pairing extends Operator {
    private final List<Side> sides;
    private final long within;
    private final StructBuilder unanswered;
    private final StateKey key = new StateKey();
    private final StateKey replyKey = new StateKey();
    private final ByteWriter bytes = new ByteWriter(32);
    private @Nullable Timers timers;
    private long firstReply;

    Pairing(List<Side> sides, long within, StructType output) {
      this.sides = sides;
      this.within = within;
      unanswered = new StructBuilder(output, Batch.ROWS);
    }

    @Override
    public void beginGroup(OperatorContext context) {
      timers = new Timers(context.state("deadlines"), context.watermarks().closing());
    }

    @Override
    public void process(int input, Batch rows, OperatorContext context) {
      Side side = sides.get(input);
      BytesVector keys = (BytesVector) rows.column(side.schema().size());
      long[] times = ((LongVector) rows.column(side.time())).values();
      KeyValueStore replies = context.state("replies");
      for (int row = 0; row < rows.size(); row++) {
        key.wrap(keys, row);
        if (input == REQUESTS) {
          request(times[row], replies);
        } else {
          reply(times[row], replies);
        }
      }
    }

    @Override
    public void onWatermark(OperatorContext context) throws IOException {
      Timers.Timer due;
      while ((due = deadlines().pollBefore(KeyValueStore.NEVER)) != null) {
        ValueCodec.read(new ByteReader(due.key()), unanswered.field(0));
        ((LongBuilder) unanswered.field(1)).append(due.time() - within);
        unanswered.endRow();
        if (unanswered.size() == Batch.ROWS) {
          context.emit(unanswered.buildBatch());
        }
      }
    }

    @Override
    public void finish(OperatorContext context) throws IOException {
      context.emit(unanswered.buildBatch());
    }

    private void request(long time, KeyValueStore replies) {
      firstReply = Long.MAX_VALUE;
      replies.scan(
          replyAt(time),
          key.length(),
          (reply, nothing) -> {
            reply.skip(key.length());
            firstReply = reply.readSortable();
            return false;
          });
      if (firstReply > time + within) {
        deadlines().set(key, time + within);
      }
    }

    private void reply(long time, KeyValueStore replies) {
      replies.add(replyAt(time), time);
      for (long deadline : deadlines().of(key)) {
        if (deadline - within <= time && time <= deadline) {
          deadlines().delete(key, deadline);
        }
      }
    }

    private StateKey replyAt(long time) {
      bytes.resize(0);
      bytes.write(key.array(), key.start(), key.length());
      bytes.writeSortable(time);
      return replyKey.wrap(bytes);
    }

    private Timers deadlines() {
      return requireNonNull(timers);
    }
  }
}
