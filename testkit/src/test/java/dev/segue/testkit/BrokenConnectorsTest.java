package dev.segue.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.Row;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.ConnectorDefinition;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkDefinition;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.Origin;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each contract passes a sound connector, and names the rule that a flawed one breaks. */
class BrokenConnectorsTest {
  private static final StructType COLUMNS = StructType.of(new Field("n", Primitive.BIGINT));

  record NoOptions() {}

  enum Flaw {
    NONE,
    FORGETS_POSITION,
    FORGETS_END,
    CONSUMES_ON_READ,
    UNREPEATABLE,
    NO_ORIGIN,
    REPEATS_BATCH,
    CLAIMS_BATCH,
    SHOWS_EARLY,
    FORGETS_WAITING
  }

  @Test
  void soundConnectorsPass() {
    verifySource(Flaw.NONE);
    verifySink(Flaw.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "FORGETS_POSITION | restarting before and after each commit: it gave the wrong rows",
        "FORGETS_END | under `End.FIXED`, a restart gave the wrong rows. Missing: []. Repeated or unexpected: [[2]]",
        "CONSUMES_ON_READ | a batch that was not committed must be read again",
        "UNREPEATABLE | a split must give the same rows",
        "NO_ORIGIN | each batch must have an origin"
      })
  void aFlawedSourceFails(Flaw flaw, String message) {
    assertThatThrownBy(() -> verifySource(flaw))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "REPEATS_BATCH | after a crash just after `commit`: the row 14 appears twice",
        "CLAIMS_BATCH | after a crash before `commit`: the rows [6, 7,",
        "SHOWS_EARLY | the row 0 appears twice",
        "FORGETS_WAITING | after a crash before `publish`: the rows [30, 31,"
      })
  void aFlawedSinkFails(Flaw flaw, String message) {
    assertThatThrownBy(() -> verifySink(flaw))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(message);
  }

  private static void verifySource(Flaw flaw) {
    Numbers numbers = new Numbers(flaw);
    SourceContract.of(numbers, Map.of())
        .thenArriving(() -> numbers.available++, Row.of(2))
        .verify(Row.of(0), Row.of(1));
  }

  private static void verifySink(Flaw flaw) {
    Table table = new Table(flaw);
    SinkContract.of(table, Map.of()).appearingWithin(Duration.ZERO).verify(() -> table.shown);
  }

  private abstract static class Flawed implements ConnectorDefinition<NoOptions> {
    final Flaw flaw;

    Flawed(Flaw flaw) {
      this.flaw = flaw;
    }

    @Override
    public String name() {
      return "flawed";
    }

    @Override
    public Class<NoOptions> optionsType() {
      return NoOptions.class;
    }
  }

  record Position(long next, long end) {}

  private record One(long value, Flaw flaw) implements Split {
    @Override
    public long estimatedRows() {
      return 1;
    }

    @Override
    public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
      Batch row =
          Batch.of(
              COLUMNS, List.of(List.of(flaw == Flaw.UNREPEATABLE ? System.nanoTime() : value)));
      out.accept(flaw == Flaw.NO_ORIGIN ? row : row.withOrigin(new Origin("numbers", "row", null)));
      return Node.scalar(value);
    }
  }

  private static final class Numbers extends Flawed implements SourceDefinition<NoOptions> {
    private final Map<String, Long> consumed = new HashMap<>();
    private long available = 2;

    Numbers(Flaw flaw) {
      super(flaw);
    }

    @Override
    public SchemaOrigin schemaOrigin(NoOptions options) {
      return SchemaOrigin.OPTIONS;
    }

    @Override
    public SourceColumns columns(NoOptions options, ConnectorContext context) {
      return SourceColumns.of(COLUMNS);
    }

    @Override
    public Node check(
        NoOptions options, Set<String> unbound, Node position, ConnectorContext context) {
      return position;
    }

    @Override
    public Source open(NoOptions options, SourceContext context) {
      Position kept =
          context.position() == null || flaw == Flaw.FORGETS_POSITION
              ? new Position(0, available)
              : NodeReader.read(context.position(), Position.class);
      return new Source() {
        private long next =
            flaw == Flaw.CONSUMES_ON_READ
                ? consumed.getOrDefault(context.durableFolder(), 0L)
                : kept.next();
        private long end =
            context.end() == SourceContext.End.FIXED && flaw != Flaw.FORGETS_END
                ? kept.end()
                : available;

        @Override
        public void refresh() {
          end = available;
        }

        @Override
        public Backlog backlog() {
          return new Backlog(end - next, next, "records", false);
        }

        @Override
        public List<Split> plan() {
          return LongStream.range(next, end)
              .<Split>mapToObj(value -> new One(value, flaw))
              .toList();
        }

        @Override
        public void advance(List<Node> results) {
          next = end;
          consumed.put(context.durableFolder(), next);
        }

        @Override
        public Node position() {
          return NodeWriter.write(new Position(next, end));
        }

        @Override
        public Node describeOffset() {
          return position();
        }

        @Override
        public void close() {}
      };
    }
  }

  private static final class Table extends Flawed implements SinkDefinition<NoOptions> {
    private final List<Long> shown = new ArrayList<>();
    private final List<Long> waiting = new ArrayList<>();
    private long lastBatch = -1;

    Table(Flaw flaw) {
      super(flaw);
    }

    @Override
    public Sink create(NoOptions options, SinkContext context) {
      return new Sink() {
        @Override
        public String description() {
          return "table";
        }

        @Override
        public boolean start(Run run) {
          if (flaw == Flaw.FORGETS_WAITING && run.inDoubt() == null) {
            waiting.clear();
          }
          return flaw == Flaw.CLAIMS_BATCH;
        }

        @Override
        public Node prepare(Commit batch) {
          if (flaw == Flaw.SHOWS_EARLY) {
            copy(batch, shown);
          }
          return null;
        }

        @Override
        public void commit(Commit batch) {
          if (batch.batchId() > lastBatch || flaw == Flaw.REPEATS_BATCH) {
            copy(batch, waiting);
          }
          lastBatch = batch.batchId();
        }

        @Override
        public Optional<Instant> publishesAt() {
          return waiting.isEmpty() ? Optional.empty() : Optional.of(Instant.MAX);
        }

        @Override
        public void publish() {
          shown.addAll(waiting);
          waiting.clear();
        }
      };
    }

    private static void copy(Sink.Commit commit, List<Long> ids) {
      for (Batch batch : commit.rows()) {
        IntStream.range(0, batch.size()).forEach(row -> ids.add((Long) batch.column(0).value(row)));
      }
    }
  }
}
