package dev.segue.spi.vector;

import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Structs, as one vector a field. Where a struct is null, so is each of its fields. */
public final class StructVector extends Vector {
  private final List<Vector> fields;

  public StructVector(DataType type, int size, List<Vector> fields, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.fields = fields;
  }

  public List<Vector> fields() {
    return fields;
  }

  @Override
  public StructVector view(int size, boolean @Nullable [] nulls) {
    List<Vector> views = new ArrayList<>(fields.size());
    for (Vector field : fields) {
      views.add(field.view(size, Vectors.eitherNull(field.nulls(), nulls, size)));
    }
    return new StructVector(type(), size, views, nulls);
  }

  @Override
  public StructVector select(int[] rows, int count) {
    List<Vector> selected = new ArrayList<>(fields.size());
    for (Vector field : fields) {
      selected.add(field.select(rows, count));
    }
    return new StructVector(type(), count, selected, selectNulls(rows, count));
  }

  @Override
  Object boxed(int row) {
    List<@Nullable Object> values = new ArrayList<>(fields.size());
    for (Vector field : fields) {
      values.add(field.value(row));
    }
    return new StructValue((StructType) type(), Collections.unmodifiableList(values));
  }
}
