package dev.segue.operators.user;

import static java.util.Objects.requireNonNullElse;

import dev.segue.api.KeyedOperator;
import dev.segue.api.Operator;
import dev.segue.api.Schema;
import dev.segue.api.internal.UserCode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.Slot;
import dev.segue.spi.type.StructType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.HashMap;
import java.util.Map;

/** A user's operator class, and the record that it names for its properties. */
record OperatorClass(Constructor<?> constructor, Class<? extends Record> propertiesType) {
  static OperatorClass load(String name, ClassLoader loader) {
    Class<?> type = find(name, loader);
    if (!Operator.class.isAssignableFrom(type) || Modifier.isAbstract(type.getModifiers())) {
      throw new SegueException(
          "the class `"
              + name
              + "` must extend `"
              + Operator.class.getName()
              + "`, and not be abstract");
    }
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return new OperatorClass(constructor, propertiesOf(type));
    } catch (NoSuchMethodException e) {
      throw new SegueException(
          "the class `"
              + name
              + "` needs a constructor of no arguments; a nested class must be static",
          e);
    }
  }

  String name() {
    return "`" + constructor.getDeclaringClass().getName() + "`";
  }

  boolean isKeyed() {
    return KeyedOperator.class.isAssignableFrom(constructor.getDeclaringClass());
  }

  /** A new instance with its properties. */
  @SuppressWarnings("unchecked")
  Operator<?> create(Record properties) {
    try {
      Operator<Record> operator = (Operator<Record>) constructor.newInstance();
      operator.configure(properties);
      return operator;
    } catch (ReflectiveOperationException | LinkageError e) {
      throw UserCode.failure(name(), requireNonNullElse(e.getCause(), e));
    }
  }

  StructType outputOf(Record properties, StructType input) {
    Operator<?> operator = create(properties);
    try (operator) {
      return TypeParser.parseSchema(operator.outputSchema(Schema.fromDDL(input.toDdl())).toDDL());
    } catch (RuntimeException e) {
      throw UserCode.failure(name(), e);
    }
  }

  /** Finds a class, which may be a nested one that is spelled with dots. */
  private static Class<?> find(String name, ClassLoader loader) {
    for (String spelling = name; ; ) {
      try {
        return Class.forName(spelling, false, loader);
      } catch (ClassNotFoundException e) {
        int dot = spelling.lastIndexOf('.');
        if (dot < 0) {
          throw new SegueException(
              "there is no class `" + name + "`. Give its full name, and its jar with `--jars`.",
              e);
        }
        spelling = spelling.substring(0, dot) + "$" + spelling.substring(dot + 1);
      } catch (LinkageError e) {
        throw new SegueException("cannot load the class `" + name + "`: " + e, e);
      }
    }
  }

  /**
   * Follows type arguments up through the superclasses, to the one that {@code Operator} is given.
   */
  private static Class<? extends Record> propertiesOf(Class<?> operator) {
    Map<Type, Type> arguments = new HashMap<>();
    for (Class<?> type = operator; type != Operator.class; type = type.getSuperclass()) {
      if (type.getGenericSuperclass() instanceof ParameterizedType parent) {
        TypeVariable<?>[] variables = type.getSuperclass().getTypeParameters();
        for (int i = 0; i < variables.length; i++) {
          Type given = parent.getActualTypeArguments()[i];
          arguments.put(variables[i], arguments.getOrDefault(given, given));
        }
      }
    }
    Class<?> properties =
        Slot.classOf(arguments.getOrDefault(Operator.class.getTypeParameters()[0], Object.class));
    return properties.isRecord()
        ? properties.asSubclass(Record.class)
        : Operator.NoProperties.class;
  }
}
