package dev.segue.spi.vector;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link StructVector} or a batch: append one value to each {@link #field}, then call
 * {@link #endRow}.
 */
public final class StructBuilder extends VectorBuilder {
  private final VectorBuilder[] fields;

  public StructBuilder(StructType type, int capacity) {
    super(type);
    fields = new VectorBuilder[type.size()];
    Arrays.setAll(fields, i -> VectorBuilder.of(type.type(i), capacity));
  }

  public VectorBuilder field(int index) {
    return fields[index];
  }

  public void endRow() {
    size++;
  }

  /** Builds a batch with one column a field. */
  public Batch buildBatch() {
    StructVector rows = (StructVector) build();
    return new Batch(rows.fields(), rows.size());
  }

  @Override
  void appendFiller() {
    for (VectorBuilder field : fields) {
      field.appendNull();
    }
    endRow();
  }

  @Override
  void appendBoxed(Object value) {
    Object content = value instanceof StructValue struct ? struct.values() : value;
    if (!(content instanceof List<?> list) || list.size() != fields.length) {
      throw Values.misfit(type, content);
    }
    for (int i = 0; i < fields.length; i++) {
      try {
        fields[i].appendValue(list.get(i));
      } catch (SegueException e) {
        throw e.within("`" + ((StructType) type).name(i) + "`");
      }
    }
    endRow();
  }

  @Override
  void appendRow(Vector source, int row) {
    List<Vector> from = ((StructVector) source).fields();
    for (int i = 0; i < fields.length; i++) {
      fields[i].appendFrom(from.get(i), row);
    }
    endRow();
  }

  @Override
  void appendRows(Vector source, int from, int to) {
    List<Vector> given = ((StructVector) source).fields();
    for (int i = 0; i < fields.length; i++) {
      fields[i].appendRange(given.get(i), from, to);
    }
    size += to - from;
  }

  @Override
  void discardFrom(int row) {
    for (VectorBuilder field : fields) {
      field.truncate(row);
    }
  }

  @Override
  Vector take(boolean @Nullable [] nullRows) {
    List<Vector> built = new ArrayList<>(fields.length);
    for (VectorBuilder field : fields) {
      built.add(field.build());
    }
    return new StructVector(type, size, built, nullRows);
  }
}
