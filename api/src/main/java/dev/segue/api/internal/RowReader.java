package dev.segue.api.internal;

import static java.util.Objects.requireNonNullElse;

import dev.segue.api.Row;
import dev.segue.api.Schema;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vectors;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link Row} or a user's record of each row. Whether the columns fit is settled once, when
 * it is made.
 */
public final class RowReader<T> {
  private final Class<T> target;
  private final StructType type;
  private final int[] columns;
  private final ValueReader[] readers;
  private final Function<@Nullable Object[], Object> maker;

  private RowReader(StructType type, Class<T> target) {
    this.type = type;
    this.target = target;
    if (target.isRecord()) {
      RecordComponent[] components = target.getRecordComponents();
      columns = new int[components.length];
      readers = new ValueReader[components.length];
      for (int i = 0; i < components.length; i++) {
        bind(i, components[i]);
      }
      Constructor<?> constructor = canonical(target);
      maker = values -> construct(constructor, values);
    } else {
      Schema schema = Schema.fromDDL(type.toDdl());
      columns = Vectors.range(0, type.size());
      readers = new ValueReader[type.size()];
      Arrays.setAll(readers, i -> ValueReader.of(type.type(i), Object.class));
      maker = values -> Row.withSchema(schema, Arrays.asList(values));
    }
  }

  /**
   * A reader into {@code Row} or a record class. It throws if a component has no column that fits
   * it.
   */
  public static <T> RowReader<T> of(StructType type, Class<T> target) {
    return new RowReader<>(type, target);
  }

  /** The names of the columns that it reads. */
  public List<String> columnNames() {
    return Arrays.stream(columns).mapToObj(type::name).toList();
  }

  public T read(Batch batch, int row) {
    return read(column -> batch.column(column).value(row));
  }

  /** Reads a row given as the objects of {@code Vector.value}. */
  public T read(List<@Nullable Object> row) {
    return read(row::get);
  }

  private T read(IntFunction<@Nullable Object> row) {
    @Nullable Object[] values = new Object[columns.length];
    for (int i = 0; i < values.length; i++) {
      try {
        values[i] = readers[i].read(row.apply(columns[i]));
      } catch (SegueException e) {
        throw e.within("`" + type.name(columns[i]) + "` of " + target.getSimpleName());
      }
    }
    return target.cast(maker.apply(values));
  }

  private void bind(int index, RecordComponent component) {
    try {
      columns[index] = type.indexOf(component.getName());
      readers[index] = ValueReader.of(type.type(columns[index]), component.getGenericType());
    } catch (SegueException e) {
      throw e.within("`" + component.getName() + "` of " + target.getSimpleName());
    }
  }

  private static Constructor<?> canonical(Class<?> record) {
    try {
      Constructor<?> constructor =
          record.getDeclaredConstructor(
              Arrays.stream(record.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return constructor;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("a record has a canonical constructor", e);
    }
  }

  private static Object construct(Constructor<?> constructor, @Nullable Object[] values) {
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw UserCode.failure(
          "the constructor of " + constructor.getDeclaringClass().getSimpleName(),
          requireNonNullElse(e.getCause(), e));
    }
  }
}
