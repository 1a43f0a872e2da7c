package dev.segue.formats.avro;

import dev.segue.formats.UnknownFields;
import dev.segue.spi.source.Projection;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructBuilder;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Collects decoded records as rows of a projection. */
final class AvroRows {
  private final StructBuilder rows;

  private final ValueReaders planner;
  private final UnknownFields unknownFields = new UnknownFields();

  AvroRows(Projection projection, ReaderSchema reader) {
    rows = new StructBuilder(projection.voidingUnused(), Batch.ROWS);
    planner = new ValueReaders(reader, unknownFields::add);
  }

  /** Plans how to read a writer's records, or throws if a column's type cannot fit. */
  AvroValueReader plan(Schema writerSchema) {
    return planner.ofRows(writerSchema, rows);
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

  /** The fields that no column takes, and that no earlier call has named. */
  List<String> takeUnknownFields() {
    return unknownFields.take();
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
