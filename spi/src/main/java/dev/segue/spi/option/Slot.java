package dev.segue.spi.option;

import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One component of a properties record.
 *
 * @param orElse its default as text, or empty
 * @param nullable whether it takes null, or is an Optional
 */
public record Slot(
    String key,
    Type type,
    String meaning,
    String orElse,
    boolean nullable,
    boolean secret,
    boolean fixed,
    Property.Shape shape,
    Method accessor) {
  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i).*(passw|secret|token$|credential|jaas|user\\.?info|(api|access|private|keystore)[._-]?key).*");
  private static final ClassValue<List<Slot>> BY_RECORD =
      new ClassValue<>() {
        @Override
        protected List<Slot> computeValue(Class<?> record) {
          List<Slot> slots = new ArrayList<>();
          for (RecordComponent component : record.getRecordComponents()) {
            slots.add(describe(component));
          }
          return List.copyOf(slots);
        }
      };

  /** A record's components, in order. */
  public static List<Slot> of(Class<?> record) {
    return BY_RECORD.get(record);
  }

  /** A record's components, with those of inline records in their place. */
  public static List<Slot> flattened(Class<?> record) {
    List<Slot> slots = new ArrayList<>();
    for (Slot slot : of(record)) {
      slots.addAll(
          slot.shape == Property.Shape.INLINE ? flattened(classOf(slot.type)) : List.of(slot));
    }
    return slots;
  }

  /** The component of a shape, if a record has one. */
  public static Optional<Slot> shaped(Class<?> record, Property.Shape shape) {
    for (Slot slot : flattened(record)) {
      if (slot.shape == shape) {
        return Optional.of(slot);
      }
    }
    return Optional.empty();
  }

  /** Whether a key's or a param's name says that its value is a secret. */
  public static boolean looksSecret(String name) {
    return SECRET_KEY.matcher(name).matches();
  }

  /** A type without its arguments. */
  public static Class<?> classOf(Type type) {
    if (type instanceof ParameterizedType generic) {
      return (Class<?>) generic.getRawType();
    }
    return type instanceof Class<?> plain ? plain : Object.class;
  }

  /** What a List, Optional or Map holds. */
  public static Type contentOf(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return arguments[arguments.length - 1];
    }
    return Object.class;
  }

  public boolean isRequired() {
    return !nullable
        && orElse.isEmpty()
        && shape != Property.Shape.REST
        && shape != Property.Shape.INLINE;
  }

  private static Slot describe(RecordComponent component) {
    Property property = component.getAnnotation(Property.class);
    boolean nullable =
        component.getType() == Optional.class
            || component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    Method accessor = component.getAccessor();
    accessor.setAccessible(true);
    Type type = component.getGenericType();
    if (property == null) {
      return new Slot(
          component.getName(), type, "", "", nullable, false, false, Property.Shape.KEY, accessor);
    }
    String key = property.key().isEmpty() ? component.getName() : property.key();
    return new Slot(
        key,
        type,
        property.value(),
        property.orElse(),
        nullable,
        property.secret(),
        property.fixed(),
        property.shape(),
        accessor);
  }
}
