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
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link Row} or a user's record, bean or value of each row. Whether the columns fit is
 * settled once, when it is made.
 */
public final class RowReader<T> {
  private final Class<T> target;
  private final StructType type;
  private final int[] columns;
  private final ValueReader[] readers;
  private final Function<@Nullable Object[], @Nullable Object> maker;

  private RowReader(StructType type, Class<T> target, List<Encoding<?>> parts) {
    this.type = type;
    this.target = target;
    if (!parts.isEmpty() || !(target == Row.class || JavaTypes.hasMembers(target))) {
      // A tuple, or a single value, takes its columns by position.
      columns = Vectors.range(0, Math.max(1, parts.size()));
      if (type.size() != columns.length) {
        throw new SegueException(
            "a "
                + target.getSimpleName()
                + " takes "
                + columns.length
                + " of a stream's columns, but there are "
                + type.size()
                + ": "
                + type.toDdl());
      }
      readers = new ValueReader[columns.length];
      Arrays.setAll(
          readers,
          i ->
              parts.isEmpty()
                  ? ValueReader.of(type.type(i), target)
                  : ValueReader.of(type.type(i), parts.get(i)));
      maker = parts.isEmpty() ? values -> values[0] : makerOf(target);
    } else if (target != Row.class) {
      List<Map.Entry<String, Type>> members = List.copyOf(JavaTypes.membersOf(target).entrySet());
      columns = new int[members.size()];
      readers = new ValueReader[members.size()];
      for (int i = 0; i < members.size(); i++) {
        bind(i, members.get(i).getKey(), members.get(i).getValue());
      }
      maker = makerOf(target);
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
    return new RowReader<>(type, target, List.of());
  }

  /** A reader into an encoder's class. */
  public static <T> RowReader<T> of(StructType type, Encoding<T> target) {
    return new RowReader<>(type, target.javaClass(), target.parts());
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

  private void bind(int index, String name, Type member) {
    try {
      columns[index] = type.indexOf(name);
      readers[index] = ValueReader.of(type.type(columns[index]), member);
    } catch (SegueException e) {
      throw e.within("`" + name + "` of " + target.getSimpleName());
    }
  }

  private static Function<@Nullable Object[], @Nullable Object> makerOf(Class<?> target) {
    if (!target.isRecord()) {
      return Bean.of(target).orElseThrow()::create;
    }
    Constructor<?> constructor = canonical(target);
    return values -> construct(constructor, values);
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
