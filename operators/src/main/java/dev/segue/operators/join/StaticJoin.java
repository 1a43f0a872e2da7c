package dev.segue.operators.join;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Conjunctions;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Scalars;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks each row up in a static table. Rows stay where they are, and in order. */
final class StaticJoin extends Operator {
  private final JoinType type;
  private final StreamType stream;
  private final JoinOutput output;
  private final JoinTable.KeyEncoder keys;
  private final @Nullable PairFilter filter;
  private final Function<List<Batch>, JoinTable> index;
  private final Pairs candidates = new Pairs();
  private final Pairs results = new Pairs();

  private StaticJoin(
      JoinType type,
      PairColumns columns,
      JoinCondition condition,
      JoinOutput output,
      Environment environment) {
    this.type = type;
    this.output = output;
    stream = columns.input(Side.LEFT);
    keys =
        new JoinTable.KeyEncoder(
            condition.keys(), Side.LEFT, new ExpressionCompiler(stream.schema(), environment));
    Expression rest = Conjunctions.of(condition.conjuncts());
    filter = rest == null ? null : new PairFilter(rest, columns, environment);
    StructType table = columns.input(Side.RIGHT).schema();
    BitSet kept = output.usedOf(Side.RIGHT);
    condition.conjuncts().forEach(conjunct -> kept.or(columns.columnsOf(conjunct, Side.RIGHT)));
    index =
        rows ->
            new JoinTable(
                table,
                rows,
                new JoinTable.KeyEncoder(
                    condition.keys(), Side.RIGHT, new ExpressionCompiler(table, environment)),
                kept);
  }

  static StepPlan plan(JoinStep.Properties properties, PairColumns columns, StepContext context) {
    JoinType type = properties.how();
    if (type.preserves(Side.RIGHT)) {
      throw new SegueException(
              "a `"
                  + Scalars.spell(type)
                  + "` join with a static table could never give the table's unmatched rows, since a match may always come later.")
          .withNote(
              "Use `inner`, `left`, `semi` or `anti`. To join two streams, name the other under `streams` and write `with: {stream: NAME}`.");
    }
    // The index outlives a binding, so no variable may decide a key.
    JoinCondition condition =
        JoinCondition.of(
            properties.condition(),
            columns,
            context.environment(),
            conjunct -> conjunct.find(Expression.Variable.class).isEmpty());
    // A later step that rejects a row cannot read the table's columns again, so all are given.
    JoinOutput output = new JoinOutput(type, columns, column -> true, properties.tableFirst());
    Lineage.Builder lineage = output.lineage();
    condition.addReads(lineage, columns);
    return StepPlan.of(
            lineage.build(),
            () -> new StaticJoin(type, columns, condition, output, context.environment()))
        .distributed(
            new Distribution.Anywhere(), new Distribution.Broadcast(properties.refreshEvery()));
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) throws IOException {
    // A call that failed on a row may have left pairs behind.
    candidates.clear();
    results.clear();
    new Lookup(rows, context).run();
  }

  /** The work on one batch of the stream. */
  private final class Lookup {
    private final Batch rows;
    private final OperatorContext context;
    private final JoinTable table;
    private final long[] bytes;

    /** The rows before this one have had a match, or been passed as having none. */
    private int undecided;

    Lookup(Batch rows, OperatorContext context) {
      this.rows = rows;
      this.context = context;
      table = context.table(1, JoinTable.class, index);
      bytes = Pairs.bytesOfRows(rows);
    }

    void run() throws IOException {
      int[] firstMatches = table.firstMatches(rows, keys);
      for (int row = 0; row < rows.size(); row++) {
        for (int match = firstMatches[row];
            match != JoinTable.NONE && !isSettled(row);
            match = table.nextMatch(match)) {
          if (filter == null) {
            accept(row, match);
          } else if (candidates.add(row, match, bytes[row] + table.bytesOf(match))) {
            testCandidates();
          }
        }
      }
      testCandidates();
      passUnmatched(rows.size());
      emit();
    }

    private boolean isSettled(int row) {
      return row < undecided && type.testsExistence();
    }

    private void testCandidates() throws IOException {
      if (filter != null && candidates.size() > 0) {
        filter.retain(candidates, rows, table.rows());
        for (int pair = 0; pair < candidates.size(); pair++) {
          accept(candidates.left(pair), candidates.right(pair));
        }
        candidates.clear();
      }
    }

    private void accept(int row, int match) throws IOException {
      passUnmatched(row);
      if (type != JoinType.ANTI && !isSettled(row)) {
        give(row, match);
      }
      undecided = row + 1;
    }

    private void passUnmatched(int endRow) throws IOException {
      for (int row = undecided; row < endRow && type.preserves(Side.LEFT); row++) {
        give(row, JoinTable.NONE);
      }
    }

    private void give(int row, int match) throws IOException {
      if (results.add(row, match, bytes[row] + table.bytesOf(match))) {
        emit();
      }
    }

    private void emit() throws IOException {
      int[] sources = results.rows(Side.LEFT);
      List<Vector> columns =
          output.assemble(
              new JoinOutput.Picked(rows, sources),
              new JoinOutput.Picked(table.rows(), results.rows(Side.RIGHT)),
              sources.length);
      results.clear();
      context.emit(stream.derive(rows, columns, sources, sources.length));
    }
  }
}
