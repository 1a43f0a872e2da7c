package dev.segue.formats.parquet;

import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.StructValue;
import java.util.ArrayList;
import java.util.List;

/** Collects a reader's rows, as JSON, and its problems. */
public final class Collected implements BatchConsumer, ReadProblems {
  public final List<String> rows = new ArrayList<>();
  public final List<String> problems = new ArrayList<>();
  private final StructType schema;

  public Collected(StructType schema) {
    this.schema = schema;
  }

  @Override
  public void accept(Batch batch) {
    for (int row = 0; row < batch.size(); row++) {
      rows.add(Conversions.describe(new StructValue(schema, batch.row(row))).replace('"', '\''));
    }
  }

  @Override
  public void malformed(String position, String record, String message) {
    problems.add(position + ": " + message + " in " + record.replace('"', '\''));
  }

  @Override
  public void unknownField(String name, String position) {
    problems.add(position + ": unknown " + name);
  }
}
