package dev.segue.api;

import dev.segue.api.internal.Encoding;
import dev.segue.job.StreamPlan;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.OtherInput;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * An immutable stream of rows. Each method gives a new one and reads nothing; {@link #schema},
 * {@link #explain} and {@link DataStreamWriter#start()} analyse it. Where a number or a duration
 * may be a Column, that is a {@link Functions#variable}.
 */
public class Dataset extends JoinOperations {
  private final Session session;
  private final StreamPlan plan;
  private final boolean isTable;

  Dataset(Session session, StreamPlan plan, boolean isTable) {
    this.session = session;
    this.plan = plan;
    this.isTable = isTable;
  }

  /** The same stream as another, for the test kit's sources. */
  protected Dataset(Dataset other) {
    this(other.session, other.plan, other.isTable);
  }

  /** Gives it a name for {@link Session#sql}. */
  public final void createOrReplaceTempView(String name) {
    session.defineView(name, isTable ? PropertyTrees.table(plan) : PropertyTrees.attached(plan));
  }

  /** The session that it belongs to. */
  public final Session session() {
    return session;
  }

  /** Its identity in the checkpoint and in progress. Without one it is known by position. */
  public final Dataset name(String name) {
    return with(new StreamPlan(plan.input(), name, plan.steps(), plan.exports(), plan.location()));
  }

  /**
   * Sets a variable for the later children of its sequence: an aggregate over all the rows that
   * pass all this child's steps.
   */
  public final Dataset export(String name, Column aggregate) {
    Node.Entries exports =
        plan.exports().with(name, Node.scalar(ExpressionPrinter.print(aggregate.value())));
    return with(new StreamPlan(plan.input(), plan.name(), plan.steps(), exports, plan.location()));
  }

  /** As {@link #export(String, Column)}, in SQL. */
  public final Dataset export(String name, String aggregate) {
    return export(name, Column.parse(aggregate));
  }

  /**
   * This stream until it is drained, then each of the others in turn. State and the watermark carry
   * across. Columns match by name.
   */
  public final Dataset followedBy(Dataset next, Dataset... more) {
    return with(
        Combinations.sequence(
            plan,
            Stream.concat(Stream.of(next), Stream.of(more)).map(child -> child.plan).toList()));
  }

  /** The rows of both streams, as they come. Columns match by name. */
  public final Dataset union(Dataset other) {
    return unionByName(other, false);
  }

  /** The same as {@link #union}. */
  public final Dataset unionByName(Dataset other) {
    return union(other);
  }

  /** A union, in which a column that a member lacks may be null. */
  public final Dataset unionByName(Dataset other, boolean allowMissingColumns) {
    return with(Combinations.union(plan, other.plan, allowMissingColumns));
  }

  /** This union or sequence, with null for each column that a child lacks. */
  public final Dataset allowMissingColumns() {
    return with(Combinations.allowingMissingColumns(plan));
  }

  /** The first rows of each batch, in an order. */
  public final Dataset top(int n, Column... orderBy) {
    return top(Column.of(n), orderBy);
  }

  /** The first rows of each batch, in an order such as {@code amount desc}. */
  public final Dataset top(int n, String orderBy, String... more) {
    return top(Column.of(n), orderBy, more);
  }

  /** The first rows of each batch, in an order. */
  public final Dataset top(Column n, Column... orderBy) {
    return then(
        "top",
        PropertyTrees.entry("n", PropertyTrees.data(n))
            .with("orderBy", PropertyTrees.expressions(orderBy)));
  }

  /** The first rows of each batch, in an order such as {@code amount desc}. */
  public final Dataset top(Column n, String orderBy, String... more) {
    return top(
        n,
        Stream.concat(Stream.of(orderBy), Stream.of(more))
            .map(Column::parse)
            .toArray(Column[]::new));
  }

  /** The first rows of each group, over all batches. */
  public final Dataset top(Top top) {
    return then("top", top.properties());
  }

  /**
   * Gives each row the other stream's latest row with its key, at or before its own event time. A
   * row with none is dropped.
   */
  public final Dataset asOfJoin(Dataset versions, String key) {
    return asOfJoin(versions, key, "inner");
  }

  /** An {@code inner} or {@code left} {@link #asOfJoin(Dataset, String)}. */
  public final Dataset asOfJoin(Dataset versions, String key, String how) {
    return asOfJoin(versions, List.of(key), how);
  }

  /** An {@code inner} or {@code left} {@link #asOfJoin(Dataset, String)}. */
  public final Dataset asOfJoin(Dataset versions, List<String> keys, String how) {
    return step("asOfJoin", versions, Map.of("keys", keys, "how", how));
  }

  /** Marks the event time, with a delay such as {@code 10 minutes}. */
  public final Dataset withWatermark(String column, String delay) {
    return withWatermark(column, Watermark.delay(delay));
  }

  /** Marks the event time. */
  public final Dataset withWatermark(String column, Duration delay) {
    return withWatermark(column, Watermark.delay(delay));
  }

  /** Marks the event time. */
  public final Dataset withWatermark(String column, Column delay) {
    return withWatermark(column, Watermark.delay(delay));
  }

  /** Marks the event time, with options beyond the delay. */
  public final Dataset withWatermark(String column, Watermark watermark) {
    return then("watermark", watermark.properties().with("column", PropertyTrees.text(column)));
  }

  /** Keeps the first row for each key; with no keys, for each whole row. */
  public final Dataset dropDuplicates(String... keys) {
    return dropDuplicates(List.of(keys));
  }

  /** Keeps the first row for each key; with no keys, for each whole row. */
  public final Dataset dropDuplicates(List<String> keys) {
    return then("dropDuplicates", PropertyTrees.keys(keys));
  }

  /** Keeps the first of equal rows. */
  public final Dataset distinct() {
    return dropDuplicates();
  }

  /**
   * Keeps the first row for each key, and forgets the key once the watermark's delay has passed.
   */
  public final Dataset dropDuplicatesWithinWatermark(String... keys) {
    return dropDuplicatesWithinWatermark(List.of(keys));
  }

  /**
   * Keeps the first row for each key, and forgets the key once the watermark's delay has passed.
   */
  public final Dataset dropDuplicatesWithinWatermark(List<String> keys) {
    return then("dropDuplicatesWithinWatermark", PropertyTrees.keys(keys));
  }

  /** A change stream in which each key has its newest row. */
  public final Dataset latest(Latest newest) {
    return then("latest", newest.properties());
  }

  /**
   * A change stream's changes as plain rows, with a new column that says {@code put} or {@code
   * delete}.
   */
  public final Dataset changelog(String column) {
    return then("changelog", PropertyTrees.entry("column", PropertyTrees.text(column)));
  }

  /** Groups rows by keys, one of which may be a {@link Functions#window}. */
  public final RelationalGroupedDataset groupBy(Column... keys) {
    return new RelationalGroupedDataset(this, keys.clone());
  }

  /** Groups rows by some columns. */
  public final RelationalGroupedDataset groupBy(String key, String... more) {
    return groupBy(Column.named(key, more));
  }

  /** Aggregates all rows as one group. */
  public final Dataset agg(Column aggregate, Column... more) {
    return groupBy().agg(aggregate, more);
  }

  /** Repeats steps over each batch. */
  public final Dataset loop(Loop loop) {
    return then("loop", loop.properties(this));
  }

  /** Applies some steps while a condition on variables holds, and else passes rows through. */
  public final Dataset ifThen(Column condition, UnaryOperator<Dataset> then) {
    return ifThenElse(condition, then, UnaryOperator.identity());
  }

  /** Chooses, by a condition on variables, between steps that give the same columns. */
  public final Dataset ifThenElse(
      Column condition, UnaryOperator<Dataset> then, UnaryOperator<Dataset> otherwise) {
    return then(
        "if",
        PropertyTrees.entry("condition", PropertyTrees.expression(condition))
            .with("then", stepsOf(then))
            .with("else", stepsOf(otherwise)));
  }

  /** Runs a user's operator that needs no properties. */
  public final Dataset operator(Class<? extends Operator<?>> operator) {
    return operator(operator, Map.of());
  }

  /** Runs a user's operator with its record of properties. */
  public final <P extends Record> Dataset operator(
      Class<? extends Operator<P>> operator, P properties) {
    return operating(operator, properties);
  }

  /**
   * Runs a user's operator. Its properties are a job file's, so a variable or the text {@code
   * $name} may stand at any depth.
   */
  public final Dataset operator(Class<? extends Operator<?>> operator, Map<String, ?> properties) {
    return operating(operator, properties);
  }

  /** Runs a class of a Python file. */
  public final Dataset python(String file, String className) {
    return python(file, className, Map.of());
  }

  /**
   * Runs a class of a Python file. Its properties are a job file's, and {@code schema} among them
   * gives the output's columns.
   */
  public final Dataset python(String file, String className, Map<String, ?> properties) {
    return then(
        "python",
        PropertyTrees.entries(properties, PropertyTrees::option)
            .with("file", PropertyTrees.option(file))
            .with("class", PropertyTrees.option(className)));
  }

  /**
   * Any step as a job file spells it, in maps, lists and values. A variable or the text {@code
   * $name} may stand at any depth.
   */
  public final Dataset step(String name, Object properties) {
    return then(name, PropertyTrees.option(properties));
  }

  /**
   * As {@link #step(String, Object)}, for a step whose second input is another stream or a static
   * table.
   */
  public final Dataset step(String name, Dataset other, Map<String, ?> properties) {
    return then(
        name,
        PropertyTrees.entries(properties, PropertyTrees::option)
            .with(OtherInput.KEY, other.asOtherInput()));
  }

  /**
   * Names the stateful step that ends this stream, so that its state follows it when the program is
   * reshaped.
   */
  public final Dataset stateName(String name) {
    return with(PropertyTrees.namingLastStep(plan, name));
  }

  /** The rows as records, whose components take the columns of their names. */
  public final <T extends Record> TypedDataset<T> as(Class<T> record) {
    return new TypedDataset<>(this, Encoding.reading(record));
  }

  /** The rows as objects of an encoder's class. */
  public final <T> TypedDataset<T> as(Encoder<T> encoder) {
    return new TypedDataset<>(this, Encoding.of(encoder));
  }

  /** Gives each row a key, for {@link KeyValueGroupedDataset#transformWithState}. */
  public final <K> KeyValueGroupedDataset<K, Row> groupByKey(
      MapFunction<Row, K> function, Encoder<K> keyEncoder) {
    return asRows().groupByKey(function, keyEncoder);
  }

  /** One record for each row. Its components become the columns. */
  public final <R extends Record> Dataset map(MapFunction<Row, R> function, Class<R> result) {
    return asRows().map(function, result).toDF();
  }

  /** One row for each row, with columns given in DDL. */
  public final Dataset map(MapFunction<Row, Row> function, String schema) {
    return asRows().map(function, schema);
  }

  /** Any number of records for each row. Their components become the columns. */
  public final <R extends Record> Dataset flatMap(
      FlatMapFunction<Row, R> function, Class<R> result) {
    return asRows().flatMap(function, result).toDF();
  }

  /** Any number of rows for each row, with columns given in DDL. */
  public final Dataset flatMap(FlatMapFunction<Row, Row> function, String schema) {
    return asRows().flatMap(function, schema);
  }

  /** What a function makes of this stream, to keep a chain of calls flat. */
  public final Dataset transform(Function<Dataset, Dataset> function) {
    return function.apply(this);
  }

  /** This stream. */
  public final Dataset toDF() {
    return this;
  }

  /** As {@link Functions#col}. Just after an {@link #alias}, it is this stream's column. */
  public final Column col(String name) {
    Component last = plan.steps().isEmpty() ? null : plan.steps().get(plan.steps().size() - 1);
    return last != null
            && last.name().equals("alias")
            && last.properties() instanceof Node.Scalar alias
            && !name.contains(".")
        ? Column.named("`" + alias.text().replace("`", "``") + "`." + name)
        : Column.named(name);
  }

  /** Analyses the stream, reading only what its sources' schemas need, and gives its columns. */
  public final Schema schema() {
    return new Schema(session.describe(plan).output());
  }

  /** The names of its {@link #schema}. */
  public final String[] columns() {
    return schema().fieldNames();
  }

  /** Prints its {@link #schema} to standard output. */
  public final void printSchema() {
    Arrays.stream(schema().fields())
        .forEach(field -> System.out.println(field.name() + ": " + field.dataType()));
  }

  /**
   * Analyses the stream, prints its plan to standard output as Spark does, and returns that text.
   * It holds no secret.
   */
  public final String explain() {
    String text = session.describe(plan).text();
    System.out.println(text);
    return text;
  }

  /** Starts to say where its rows go. */
  public final DataStreamWriter writeStream() {
    return new DataStreamWriter(session, plan);
  }

  @Override
  final Dataset then(String step, Node properties) {
    return with(plan.then(List.of(new Component(step, properties))));
  }

  /** The steps that a function adds to this stream. */
  Node stepsOf(UnaryOperator<Dataset> body) {
    return PropertyTrees.addedSteps(plan, body.apply(this).plan);
  }

  /** This as the second input of a step. */
  final Node asOtherInput() {
    return isTable ? PropertyTrees.table(plan) : PropertyTrees.attached(plan);
  }

  private Dataset with(StreamPlan changed) {
    return new Dataset(session, changed, isTable);
  }

  @Override
  final TypedDataset<Row> asRows() {
    return new TypedDataset<>(this, Encoding.ROWS);
  }

  private Dataset operating(Class<?> operator, Object properties) {
    return then(
        "operator",
        ((Node.Entries) PropertyTrees.option(properties))
            .with("class", PropertyTrees.text(operator.getName())));
  }
}
