package dev.segue.formats.avro;

import dev.segue.spi.source.Projection;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructBuilder;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Collects decoded records as rows of a projection. */
final class AvroRows {
  private final StructBuilder rows;

  AvroRows(Projection projection) {
    StructType schema = projection.schema();
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < schema.size(); i++) {
      fields.add(new Field(schema.name(i), projection.uses(i) ? schema.type(i) : Primitive.VOID));
    }
    rows = new StructBuilder(new StructType(fields), Batch.ROWS);
  }

  /** Plans how to read a writer's records, or throws if a column's type cannot fit. */
  AvroValueReader plan(Schema writerSchema) {
    return ValueReaders.ofRows(writerSchema, rows);
  }

  /**
   * Reads the next record, and keeps it unless something is wrong.
   *
   * @return null, or the value that did not fit
   * @throws AvroInput.MalformedException if the record's end cannot be found
   */
  @Nullable String add(AvroValueReader plan, AvroInput in) {
    int before = rows.size();
    boolean kept = false;
    try {
      in.startRecord();
      plan.read(in);
      kept = in.misfit() == null;
      return in.misfit();
    } finally {
      if (!kept) {
        rows.truncate(before);
      }
    }
  }

  void dropLast() {
    rows.truncate(rows.size() - 1);
  }

  int size() {
    return rows.size();
  }

  Batch flush() {
    return rows.buildBatch();
  }
}
