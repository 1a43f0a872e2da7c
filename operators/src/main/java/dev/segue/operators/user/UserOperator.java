package dev.segue.operators.user;

import dev.segue.api.Row;
import dev.segue.api.internal.RowReader;
import dev.segue.api.internal.UserCode;
import dev.segue.api.internal.ValueReader;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.step.Variables;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows a user's operator rows in place of vectors. */
final class UserOperator extends Operator {
  private final String name;
  private final dev.segue.api.Operator<?> operator;
  private final StreamType input;
  private final StructType output;
  private final RowReader<Row> reader;

  UserOperator(
      String name, dev.segue.api.Operator<?> operator, StreamType input, StructType output) {
    this.name = name;
    this.operator = operator;
    this.input = input;
    this.output = output;
    reader = RowReader.of(input.schema(), Row.class);
  }

  @Override
  protected void processState(Variables variables) {
    register(name, operator, variables);
  }

  static void register(String name, dev.segue.api.Operator<?> operator, Variables variables) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    variables
        .values()
        .forEach(
            (key, literal) ->
                values.put(
                    key, ValueReader.of(literal.type(), Object.class).read(literal.value())));
    UserCode.run(name, () -> operator.register(values));
  }

  @Override
  public void process(int inputIndex, Batch rows, OperatorContext context) throws IOException {
    RowCollector.forEachRow(
        input,
        output,
        rows,
        context::emit,
        reader,
        name,
        (row, results) -> operator.processRow((Row) row, results::accept));
  }

  @Override
  public void close() {
    UserCode.run(name, operator::close);
  }
}
