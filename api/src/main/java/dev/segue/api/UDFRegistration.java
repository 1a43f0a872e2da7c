package dev.segue.api;

import dev.segue.api.internal.EngineValues;
import dev.segue.api.internal.JavaTypes;
import dev.segue.api.internal.ValueReader;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.expression.UserFunction;
import dev.segue.spi.type.DataType;
import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A session's own scalar functions, for {@code expr} and {@code call_function}. They may run on
 * several threads at once.
 *
 * <p>Arguments are cast to the parameters' types. Those follow from the Java classes, as in {@code
 * (Long x) -> x * 2}, unless they are listed after the result's type, which arrays, maps and
 * structs need.
 */
public final class UDFRegistration {
  private final Map<String, UserFunction> functions = new ConcurrentHashMap<>();

  UDFRegistration() {}

  /** Registers a function of one argument, for queries that start from now on. */
  @SuppressWarnings("unchecked")
  public <A, R> void register(
      String name, UDF1<A, R> function, String returnType, String... parameterTypes) {
    add(
        name,
        declared(function, 1),
        returnType,
        parameterTypes,
        values -> function.call((A) values.get(0)));
  }

  /** Registers a function of two arguments, for queries that start from now on. */
  @SuppressWarnings("unchecked")
  public <A, B, R> void register(
      String name, UDF2<A, B, R> function, String returnType, String... parameterTypes) {
    add(
        name,
        declared(function, 2),
        returnType,
        parameterTypes,
        values -> function.call((A) values.get(0), (B) values.get(1)));
  }

  /** Registers a function of three arguments, for queries that start from now on. */
  @SuppressWarnings("unchecked")
  public <A, B, C, R> void register(
      String name, UDF3<A, B, C, R> function, String returnType, String... parameterTypes) {
    add(
        name,
        declared(function, 3),
        returnType,
        parameterTypes,
        values -> function.call((A) values.get(0), (B) values.get(1), (C) values.get(2)));
  }

  /** As {@link #register(String, UDF1, String, String...)}, with a type from {@link DataTypes}. */
  public <A, R> void register(String name, UDF1<A, R> function, dev.segue.api.DataType returnType) {
    register(name, function, returnType.simpleString());
  }

  /** As {@link #register(String, UDF2, String, String...)}, with a type from {@link DataTypes}. */
  public <A, B, R> void register(
      String name, UDF2<A, B, R> function, dev.segue.api.DataType returnType) {
    register(name, function, returnType.simpleString());
  }

  /** As {@link #register(String, UDF3, String, String...)}, with a type from {@link DataTypes}. */
  public <A, B, C, R> void register(
      String name, UDF3<A, B, C, R> function, dev.segue.api.DataType returnType) {
    register(name, function, returnType.simpleString());
  }

  List<UserFunction> all() {
    return List.copyOf(functions.values());
  }

  private void add(
      String name,
      List<Class<?>> classes,
      String returnType,
      String[] listed,
      UserFunction.Body body) {
    if (listed.length != 0 && listed.length != classes.size()) {
      throw new AnalysisException(
          "`"
              + name
              + "` takes "
              + classes.size()
              + " arguments, but "
              + listed.length
              + " types are listed");
    }
    String key = name.toLowerCase(Locale.ROOT);
    functions.put(
        key,
        AnalysisException.translating(
            () -> {
              List<DataType> parameters = new ArrayList<>();
              for (int i = 0; i < classes.size(); i++) {
                parameters.add(
                    listed.length == 0
                        ? inferred(name, classes.get(i))
                        : TypeParser.parseType(listed[i]));
              }
              DataType result = TypeParser.parseType(returnType);
              return new UserFunction(
                  key,
                  List.copyOf(parameters),
                  result,
                  new Converting(parameters, classes, result, body));
            }));
  }

  private static DataType inferred(String name, Class<?> parameter) {
    try {
      return JavaTypes.typeOf(parameter);
    } catch (SegueException e) {
      throw new SegueException(
              "the type of a parameter of `"
                  + name
                  + "` does not follow from "
                  + parameter.getSimpleName(),
              e)
          .withNote(
              "Declare its class, as in `(Long x) -> x * 2`, or list the parameters' types after the result's.");
    }
  }

  /**
   * The classes of a function's parameters, which a serializable lambda keeps in its serial form.
   */
  private static List<Class<?>> declared(Serializable function, int arity) {
    Class<?> type = function.getClass();
    if (!type.isSynthetic()) {
      return Arrays.stream(type.getMethods())
          .filter(
              method ->
                  method.getName().equals("call")
                      && !method.isBridge()
                      && method.getParameterCount() == arity)
          .findFirst()
          .map(method -> List.of(method.getParameterTypes()))
          .orElseThrow();
    }
    try {
      Method serialForm = type.getDeclaredMethod("writeReplace");
      serialForm.setAccessible(true);
      String signature =
          ((SerializedLambda) serialForm.invoke(function)).getInstantiatedMethodType();
      return MethodType.fromMethodDescriptorString(signature, type.getClassLoader())
          .parameterList();
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      return Collections.nCopies(arity, Object.class);
    }
  }

  /** Stands between the engine's values and the user's. */
  private static final class Converting implements UserFunction.Body {
    private final List<DataType> parameters;
    private final List<Class<?>> classes;
    private final DataType result;
    private final UserFunction.Body body;
    private transient volatile @Nullable List<ValueReader> readers;

    Converting(
        List<DataType> parameters,
        List<Class<?>> classes,
        DataType result,
        UserFunction.Body body) {
      this.parameters = parameters;
      this.classes = List.copyOf(classes);
      this.result = result;
      this.body = body;
      readers = makeReaders();
    }

    @Override
    public @Nullable Object apply(List<@Nullable Object> arguments) throws Exception {
      List<ValueReader> known = readers;
      if (known == null) {
        known = makeReaders();
        readers = known;
      }
      List<@Nullable Object> values = new ArrayList<>(arguments.size());
      for (int i = 0; i < arguments.size(); i++) {
        values.add(known.get(i).read(arguments.get(i)));
      }
      return EngineValues.of(result, body.apply(values));
    }

    private List<ValueReader> makeReaders() {
      return IntStream.range(0, parameters.size())
          .mapToObj(i -> ValueReader.of(parameters.get(i), classes.get(i)))
          .toList();
    }
  }
}
