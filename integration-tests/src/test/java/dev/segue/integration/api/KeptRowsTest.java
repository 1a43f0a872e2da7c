package dev.segue.integration.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.Operator;
import dev.segue.api.Row;
import dev.segue.api.Rows;
import dev.segue.api.StreamingQuery;
import dev.segue.testkit.MemoryStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What a user's code keeps beyond the call that lent it either works or throws. */
class KeptRowsTest extends SessionTestBase {
  private final MemoryStream input = stream("id int");

  record Id(int id) {}

  /** Gives every row to the consumer of its first call. */
  public static class KeepsItsOutput extends Operator<Operator.NoProperties> {
    private final List<Consumer<Row>> outputs = new ArrayList<>();

    @Override
    public void processRow(Row row, Consumer<Row> out) {
      outputs.add(out);
      outputs.get(0).accept(row);
    }
  }

  @Test
  void rowsAndTheirViewsThrowAfterTheFunctionHasReturned() {
    List<ThrowingCallable> reads = new ArrayList<>();
    List<Row> copies = new ArrayList<>();
    input.addData(Row.of(1), Row.of(2));
    input
        .writeStream()
        .foreachBatch(
            (rows, batchId) -> {
              reads.addAll(laterReadsOf(rows));
              copies.addAll(rows.collectAsList());
            })
        .start()
        .processAllAvailable();

    assertThat(reads)
        .isNotEmpty()
        .allSatisfy(
            read ->
                assertThatIllegalStateException()
                    .isThrownBy(read)
                    .withMessageContaining("collectAsList()"));
    assertThat(copies).containsExactly(Row.of(1), Row.of(2));
  }

  @Test
  void anOperatorThatKeepsItsOutputStopsTheQuery() {
    StreamingQuery query =
        input
            .operator(KeepsItsOutput.class, Map.of())
            .writeStream()
            .foreachBatch((rows, batchId) -> {})
            .start();
    input.addData(Row.of(1));
    query.processAllAvailable();
    input.addData(Row.of(2));
    assertThatThrownBy(query::processAllAvailable)
        .hasMessageContaining("`out` takes rows only until");
  }

  @SuppressWarnings({"ReturnValueIgnored", "CheckReturnValue"})
  private static List<ThrowingCallable> laterReadsOf(Rows rows) {
    Iterator<Row> unread = rows.iterator();
    Iterator<Row> halfRead = rows.iterator();
    halfRead.next();
    Stream<Row> lazy = rows.stream();
    return List.of(
        rows::count,
        rows::isEmpty,
        rows::collectAsList,
        rows::iterator,
        () -> rows.as(Id.class),
        unread::hasNext,
        halfRead::next,
        lazy::toList);
  }
}
