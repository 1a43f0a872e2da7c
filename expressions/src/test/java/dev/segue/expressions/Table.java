package dev.segue.expressions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.expressions.aggregate.Accumulators;
import dev.segue.expressions.aggregate.Aggregation;
import dev.segue.expressions.kernel.ValueText;
import dev.segue.formats.json.JsonDecoder;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.ExpressionParser;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows to evaluate expressions on. Results are given as strings. */
public record Table(StructType schema, Batch rows) {
  public static final Environment PLAIN = new Environment(List.of(), () -> 0);

  public static Table of(String schema, String... json) {
    StructType columns = TypeParser.parseSchema(schema);
    JsonDecoder decoder = new JsonDecoder(Projection.all(columns), TimeFormats.DEFAULT);
    for (String record : json) {
      byte[] bytes = record.getBytes(UTF_8);
      assertThat(decoder.decode(bytes, 0, bytes.length)).isNull();
    }
    return new Table(columns, decoder.flush());
  }

  /** Five rows with a column of each type, and awkward values. */
  public static Table sample() {
    return of(
        "i int, l bigint, y tinyint, f float, d double, m decimal(10,2), w decimal(30,6), s string, n string, b boolean, ts timestamp, dt date, tags array<string>, nums array<int>, who struct<name: string, age: int>, attrs map<string, int>, js string",
        resource("rows.json").toArray(new String[0]));
  }

  public static List<String> resource(String name) {
    try (InputStream in = requireNonNull(Table.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<String> text(Vector values) {
    return IntStream.range(0, values.size()).mapToObj(row -> ValueText.of(values, row)).toList();
  }

  public Table row(int row) {
    return new Table(schema, rows.select(new int[] {row}, 1));
  }

  public Kernel compile(String expression) {
    return new ExpressionCompiler(schema, PLAIN).compile(ExpressionParser.parse(expression));
  }

  public List<String> evaluate(String expression) {
    return text(compile(expression).evaluate(rows));
  }

  public Aggregation aggregation(String... outputs) {
    return Aggregation.compile(
        Stream.of(outputs).map(ExpressionParser::parse).toList(),
        schema,
        StructType.EMPTY,
        StructType.EMPTY,
        PLAIN);
  }

  /** Aggregates all rows as one group. */
  public Vector aggregate(String output) {
    Accumulators accumulators = aggregation(output).newAccumulators();
    accumulators.add(rows, new int[rows.size()], 1);
    return accumulators.finish(new int[1], 1, new Batch(List.of(), 1)).get(0);
  }
}
