package dev.segue.formats.avro;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.vector.Batch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decodes single Avro records, such as Kafka's, into batches. Each may have another writer's
 * schema, which is resolved against the projection's columns. It is for one thread.
 */
public final class AvroDecoder {
  private static final int MOST_PLANS = 1024;

  private final AvroRows rows;
  private final AvroInput in = new AvroInput();
  private final Map<String, AvroValueReader> plans = new HashMap<>();

  public AvroDecoder(Projection projection, ReaderSchema reader) {
    rows = new AvroRows(projection, reader);
  }

  /**
   * Adds a record as a row. Passing the same string for the same schema is quickest.
   *
   * @return null, or what is wrong with the record or its schema, and then no row is added
   */
  public @Nullable String decode(String writerSchemaJson, byte[] bytes, int start, int length) {
    in.reset(bytes, start, length);
    try {
      String misfit = rows.add(plan(writerSchemaJson), in);
      if (misfit != null || in.remaining() == 0) {
        return misfit;
      }
      rows.dropLast();
      return mismatch(in.remaining() + " bytes follow the end of the record");
    } catch (AvroInput.MalformedException e) {
      return mismatch(e.detail());
    }
  }

  /** The rows added since the last {@link #flush}. */
  public int size() {
    return rows.size();
  }

  /** Hands over the rows, without an origin. */
  public Batch flush() {
    return rows.flush();
  }

  /** The fields that no column takes, and that no earlier call has named. */
  public List<String> takeUnknownFields() {
    return rows.takeUnknownFields();
  }

  static String mismatch(String detail) {
    return "the bytes do not follow the Avro schema: " + detail;
  }

  private AvroValueReader plan(String schemaJson) {
    AvroValueReader plan = plans.get(schemaJson);
    if (plan == null) {
      if (plans.size() == MOST_PLANS) {
        plans.clear();
      }
      try {
        plan = rows.plan(AvroSchemas.parse(schemaJson));
      } catch (SegueException e) {
        plan = input -> input.reportMisfit(e.detail());
      }
      plans.put(schemaJson, plan);
    }
    return plan;
  }
}
