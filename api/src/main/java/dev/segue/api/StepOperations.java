package dev.segue.api;

import dev.segue.spi.option.Node;
import dev.segue.spi.step.OtherInput;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The methods of a {@link Dataset} that rank, group and loop, or run a step by name. */
public abstract class StepOperations extends JoinOperations {
  StepOperations() {}

  /** The session that it belongs to. */
  public abstract Session session();

  /** Spark's name for {@link #session}. */
  public final Session sparkSession() {
    return session();
  }

  /** Gives it a name for {@link Session#sql}. */
  public final void createOrReplaceTempView(String name) {
    session().defineView(name, toDF().asOtherInput());
  }

  /** Its columns. For a stream this analyses it, and reads only what its sources' schemas need. */
  public abstract Schema schema();

  /** The first rows of each batch, in an order. */
  public final Dataset<Row> top(int n, Column... orderBy) {
    return top(Column.of(n), orderBy);
  }

  /** The first rows of each batch, in an order such as {@code amount desc}. */
  public final Dataset<Row> top(int n, String orderBy, String... more) {
    return top(Column.of(n), orderBy, more);
  }

  /** The first rows of each batch, in an order. */
  public final Dataset<Row> top(Column n, Column... orderBy) {
    return then(
        "top",
        PropertyTrees.entry("n", PropertyTrees.data(n))
            .with("orderBy", PropertyTrees.expressions(orderBy)));
  }

  /** The first rows of each batch, in an order such as {@code amount desc}. */
  public final Dataset<Row> top(Column n, String orderBy, String... more) {
    return top(n, Column.parse(orderBy, more));
  }

  /** The first rows of each group, over all batches. */
  public final Dataset<Row> top(Top top) {
    return then("top", top.properties());
  }

  /** A change stream in which each key has its newest row. */
  public final Dataset<Row> latest(Latest newest) {
    return then("latest", newest.properties());
  }

  /**
   * A change stream's changes as plain rows, with a new column that says {@code put} or {@code
   * delete}.
   */
  public final Dataset<Row> changelog(String column) {
    return then("changelog", PropertyTrees.entry("column", PropertyTrees.text(column)));
  }

  /** Groups rows by keys, one of which may be a {@link Functions#window}. */
  public final RelationalGroupedDataset groupBy(Column... keys) {
    return new RelationalGroupedDataset(toDF(), keys.clone());
  }

  /** Groups rows by some columns. */
  public final RelationalGroupedDataset groupBy(String key, String... more) {
    return groupBy(Column.named(key, more));
  }

  /** Aggregates all rows as one group. */
  public final Dataset<Row> agg(Column aggregate, Column... more) {
    return groupBy().agg(aggregate, more);
  }

  /** Repeats steps over each batch. */
  public final Dataset<Row> loop(Loop loop) {
    return then("loop", loop.properties(toDF()));
  }

  /** Applies some steps while a condition on variables holds, and else passes rows through. */
  public final Dataset<Row> ifThen(Column condition, UnaryOperator<Dataset<Row>> then) {
    return ifThenElse(condition, then, UnaryOperator.identity());
  }

  /** Chooses, by a condition on variables, between steps that give the same columns. */
  public final Dataset<Row> ifThenElse(
      Column condition, UnaryOperator<Dataset<Row>> then, UnaryOperator<Dataset<Row>> otherwise) {
    return then(
        "if",
        PropertyTrees.entry("condition", PropertyTrees.expression(condition))
            .with("then", toDF().stepsOf(then))
            .with("else", toDF().stepsOf(otherwise)));
  }

  /** Runs a user's operator that needs no properties. */
  public final Dataset<Row> operator(Class<? extends Operator<?>> operator) {
    return operator(operator, Map.of());
  }

  /** Runs a user's operator with its record of properties. */
  public final <P extends Record> Dataset<Row> operator(
      Class<? extends Operator<P>> operator, P properties) {
    return operating(operator, properties);
  }

  /**
   * Runs a user's operator. Its properties are a job file's, so a variable or the text {@code
   * $name} may stand at any depth.
   */
  public final Dataset<Row> operator(
      Class<? extends Operator<?>> operator, Map<String, ?> properties) {
    return operating(operator, properties);
  }

  /** Runs a class of a Python file. */
  public final Dataset<Row> python(String file, String className) {
    return python(file, className, Map.of());
  }

  /**
   * Runs a class of a Python file. Its properties are a job file's, and {@code schema} among them
   * gives the output's columns.
   */
  public final Dataset<Row> python(String file, String className, Map<String, ?> properties) {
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
  public final Dataset<Row> step(String name, Object properties) {
    return then(name, PropertyTrees.option(properties));
  }

  /**
   * As {@link #step(String, Object)}, for a step whose second input is another stream or a static
   * table.
   */
  public final Dataset<Row> step(String name, Dataset<?> other, Map<String, ?> properties) {
    return then(
        name,
        PropertyTrees.entries(properties, PropertyTrees::option)
            .with(OtherInput.KEY, other.asOtherInput()));
  }

  /** What a function makes of this stream, to keep a chain of calls flat. */
  public final Dataset<Row> transform(Function<Dataset<Row>, Dataset<Row>> function) {
    return function.apply(toDF());
  }

  /** The names of its {@link #schema}. */
  public String[] columns() {
    return schema().fieldNames();
  }

  /** Prints its {@link #schema} to standard output. */
  public final void printSchema() {
    Arrays.stream(schema().fields())
        .forEach(field -> System.out.println(field.name() + ": " + field.dataType()));
  }

  private Dataset<Row> operating(Class<?> operator, Object properties) {
    return then(
        "operator",
        ((Node.Entries) PropertyTrees.option(properties))
            .with("class", PropertyTrees.text(operator.getName())));
  }
}
