package dev.segue.execution.cut;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One source of a history during a search, with what earlier rounds have learnt about its splits.
 */
final class History {
  private final SubplanRunner runner;
  private final Subplan plan;
  private final List<Split> splits;
  private final List<Integer> columns;
  private final Map<Integer, Map<Integer, Probes.Bounds>> boundsBySplit = new HashMap<>();
  private final BitSet filled = new BitSet();

  History(SubplanRunner runner, Subplan plan, List<Split> splits, List<Integer> columns) {
    this.runner = runner;
    this.plan = plan;
    this.splits = splits;
    this.columns = columns;
  }

  /** Notes the probes that it has, reading only the splits that might. */
  void lookUp(Probes probes, BitSet found) throws IOException {
    int[] read =
        IntStream.range(0, splits.size())
            .filter(split -> probes.mayLieWithin(boundsBySplit.getOrDefault(split, Map.of())))
            .toArray();
    List<Lookup.Result> results =
        runner.run(
            plan,
            IntStream.of(read).mapToObj(splits::get).toList(),
            new Lookup(probes, columns, sourceColumns()));
    for (int i = 0; i < read.length; i++) {
      Lookup.Result result = results.get(i);
      boundsBySplit.put(read[i], result.bounds());
      filled.or(result.filled());
      for (int probe : result.found()) {
        found.set(probe);
      }
    }
  }

  /** The matched columns in which some row that was read has a value. */
  BitSet filled() {
    return filled;
  }

  /**
   * The matched columns that the steps pass on unchanged, so that a file's statistics hold for
   * them.
   */
  private Map<Integer, Integer> sourceColumns() {
    StructType stored = plan.scan().columns().schema();
    Map<Integer, Integer> sources = new HashMap<>();
    for (int column : columns) {
      int source =
          plan.trace(column) instanceof Expression.ColumnReference read
              ? stored.find(read.name())
              : -1;
      DataType type = plan.output().schema().type(column);
      if (source >= 0 && stored.type(source).equals(type)) {
        sources.put(column, source);
      }
    }
    return sources;
  }
}
