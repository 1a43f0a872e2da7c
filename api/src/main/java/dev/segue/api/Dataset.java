package dev.segue.api;

import dev.segue.api.internal.Encoding;
import dev.segue.job.StreamPlan;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.option.Node;
import dev.segue.spi.step.Component;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * An immutable stream of rows, or what was made of a batch's {@link Rows}. Each method gives a new
 * one and reads nothing; {@link #schema}, {@link #explain} and {@link DataStreamWriter#start()}
 * analyse it. Where a number or a duration may be a Column, that is a {@link Functions#variable}.
 *
 * @param <T> what its rows are seen as: {@link Row}, or an encoder's class
 */
public class Dataset<T> extends BatchOperations<T> implements RecordView {
  private final Session session;
  private final StreamPlan plan;
  private final boolean isTable;
  private final Encoding<T> encoding;

  private Dataset(Session session, StreamPlan plan, boolean isTable, Encoding<T> encoding) {
    this.session = session;
    this.plan = plan;
    this.isTable = isTable;
    this.encoding = encoding;
  }

  /** The same stream as another, for the test kit's sources. */
  protected Dataset(Dataset<T> other) {
    this(other.session, other.plan, other.isTable, other.encoding);
  }

  static Dataset<Row> of(Session session, StreamPlan plan, boolean isTable) {
    return new Dataset<>(session, plan, isTable, Encoding.ROWS);
  }

  @Override
  public final Session session() {
    return session;
  }

  @Override
  public final Schema schema() {
    return new Schema(session.describe(plan).output());
  }

  /** Starts to say where its rows go. */
  public final DataStreamWriter<T> writeStream() {
    return new DataStreamWriter<>(session, plan, encoding);
  }

  /** Its identity in the checkpoint and in progress. Without one it is known by position. */
  public final Dataset<T> name(String name) {
    return with(new StreamPlan(plan.input(), name, plan.steps(), plan.exports(), plan.location()));
  }

  /**
   * Sets a variable for the later children of its sequence: an aggregate over all the rows that
   * pass all this child's steps.
   */
  public final Dataset<T> export(String name, Column aggregate) {
    Node.Entries exports =
        plan.exports().with(name, Node.scalar(ExpressionPrinter.print(aggregate.value())));
    return with(new StreamPlan(plan.input(), plan.name(), plan.steps(), exports, plan.location()));
  }

  /** As {@link #export(String, Column)}, in SQL. */
  public final Dataset<T> export(String name, String aggregate) {
    return export(name, Column.parse(aggregate));
  }

  /**
   * This stream until it is drained, then each of the others in turn. State and the watermark carry
   * across. Columns match by name.
   */
  public final Dataset<T> followedBy(Dataset<?> next, Dataset<?>... more) {
    return new Dataset<>(
        session,
        Combinations.sequence(
            plan,
            Stream.concat(Stream.of(next), Stream.of(more)).map(child -> child.plan).toList()),
        false,
        encoding);
  }

  /** The rows of both streams, as they come. Columns match by name. */
  public final Dataset<T> union(Dataset<?> other) {
    return unionByName(other, false);
  }

  /** The same as {@link #union}. */
  public final Dataset<T> unionByName(Dataset<?> other) {
    return union(other);
  }

  /** A union, in which a column that a member lacks may be null. */
  public final Dataset<T> unionByName(Dataset<?> other, boolean allowMissingColumns) {
    return new Dataset<>(
        session,
        Combinations.union(plan, other.plan, allowMissingColumns),
        isTable && other.isTable,
        encoding);
  }

  /** This union or sequence, with null for each column that a child lacks. */
  public final Dataset<T> allowMissingColumns() {
    return with(Combinations.allowingMissingColumns(plan));
  }

  /**
   * Names the stateful step that ends this stream, so that its state follows it when the program is
   * reshaped.
   */
  public final Dataset<T> stateName(String name) {
    return with(PropertyTrees.namingLastStep(plan, name));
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

  /** The steps that a function adds to this stream. */
  Node stepsOf(UnaryOperator<Dataset<Row>> body) {
    return PropertyTrees.addedSteps(plan, body.apply(toDF()).plan);
  }

  /** This as the second input of a step. */
  final Node asOtherInput() {
    return isTable ? PropertyTrees.table(plan) : PropertyTrees.attached(plan);
  }

  @Override
  final Dataset<T> self() {
    return this;
  }

  final boolean isTable() {
    return isTable;
  }

  final StreamPlan plan() {
    return plan;
  }

  final Encoding<T> encoding() {
    return encoding;
  }

  final <U> Dataset<U> seenAs(Encoding<U> values) {
    return new Dataset<>(session, plan, isTable, values);
  }

  final Dataset<T> plus(String step, Node properties) {
    return with(plan.then(List.of(new Component(step, properties))));
  }

  private Dataset<T> with(StreamPlan changed) {
    return new Dataset<>(session, changed, isTable, encoding);
  }
}
