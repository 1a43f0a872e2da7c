package dev.segue.api.internal;

import static java.util.Objects.requireNonNullElse;

import java.beans.IntrospectionException;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A class with a constructor of no arguments, and properties with getters and setters. */
record Bean(Constructor<?> constructor, List<Bean.Property> properties) {
  private static final ClassValue<Optional<Bean>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Optional<Bean> computeValue(Class<?> type) {
          return describe(type);
        }
      };

  /** A property. One with no setter is written to its column, and never read from it. */
  record Property(String name, Method getter, @Nullable Method setter) {
    Type type() {
      return getter.getGenericReturnType();
    }

    @Nullable Object get(Object bean) {
      try {
        return getter.invoke(bean);
      } catch (ReflectiveOperationException e) {
        throw UserCode.failure(
            "`" + name + "` of " + bean.getClass().getSimpleName(),
            requireNonNullElse(e.getCause(), e));
      }
    }
  }

  /** A class as a bean, with its properties in order of name, if it is one. */
  static Optional<Bean> of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  /** A new bean, from a value for each property. Its lists and maps may be changed. */
  Object create(@Nullable Object[] values) {
    try {
      Object bean = constructor.newInstance();
      for (int i = 0; i < values.length; i++) {
        Method setter = properties.get(i).setter();
        if (setter != null) {
          setter.invoke(bean, mutable(values[i]));
        }
      }
      return bean;
    } catch (ReflectiveOperationException e) {
      throw UserCode.failure(
          "the bean " + constructor.getDeclaringClass().getSimpleName(),
          requireNonNullElse(e.getCause(), e));
    }
  }

  private static @Nullable Object mutable(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(Bean::mutable).collect(Collectors.toCollection(ArrayList::new));
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, entry) -> entries.put(key, mutable(entry)));
      return entries;
    }
    return value;
  }

  private static Optional<Bean> describe(Class<?> type) {
    if (type.getName().startsWith("java.")
        || type.isRecord()
        || Modifier.isAbstract(type.getModifiers())) {
      return Optional.empty();
    }
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      List<Property> properties = new ArrayList<>();
      for (PropertyDescriptor found :
          Introspector.getBeanInfo(type, Object.class).getPropertyDescriptors()) {
        Method getter = found.getReadMethod();
        Method setter = found.getWriteMethod();
        if (getter != null) {
          Stream.of(getter, setter).filter(Objects::nonNull).forEach(Method::trySetAccessible);
          properties.add(new Property(found.getName(), getter, setter));
        }
      }
      properties.sort(Comparator.comparing(Property::name));
      return Optional.of(new Bean(constructor, List.copyOf(properties)))
          .filter(bean -> properties.stream().anyMatch(property -> property.setter() != null));
    } catch (NoSuchMethodException | IntrospectionException e) {
      return Optional.empty();
    }
  }
}
