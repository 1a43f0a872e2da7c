package dev.segue.desugar;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Lambdas and records of every shape. It gives what they compute. */
public final class Samples implements Supplier<List<Object>> {
  private final int own = 7;

  @Override
  public List<Object> get() {
    List<Object> results = new ArrayList<>(captures(3, 2.5, "text"));
    results.addAll(conversions());
    results.addAll(records());
    return results;
  }

  private List<Object> captures(long whole, double fraction, String text) {
    Supplier<String> all = () -> own + " " + whole + " " + fraction + " " + text;
    IntUnaryOperator bound = this::secret;
    Function<String, StringBuilder> constructor = StringBuilder::new;
    IntFunction<long[]> array = long[]::new;
    Greeter greeter = () -> "Ada";
    Supplier<String> serializable = (Supplier<String> & Serializable) () -> text;
    return List.of(
        all.get(),
        bound.applyAsInt(2),
        constructor.andThen(StringBuilder::length).apply(text),
        array.apply(2).length,
        greeter.greeting().get(),
        serializable.get(),
        Stream.of(constant(), constant()).distinct().count());
  }

  private static List<Object> conversions() {
    ToLongFunction<String> widened = String::length;
    Function<Integer, Object> unboxedAndBoxed = Long::signum;
    ToDoubleFunction<Character> letter = Math::sqrt;
    IntFunction<String> boxed = Objects::toString;
    ToLongFunction<List<Integer>> generic = Collections::max;
    Predicate<Optional<Boolean>> flag = Optional::get;
    AtomicLong total = new AtomicLong();
    LongConsumer resultDropped = total::addAndGet;
    resultDropped.accept(5);
    return List.of(
        widened.applyAsLong("abc"),
        unboxedAndBoxed.apply(-4),
        letter.applyAsDouble('d'),
        boxed.apply(1),
        generic.applyAsLong(List.of(1, 9)),
        flag.test(Optional.of(true)),
        total.get());
  }

  private static List<Object> records() {
    List<Object> values = new ArrayList<>(List.of("other", new Empty(), new Empty()));
    for (int copy = 0; copy < 2; copy++) {
      for (double number : new double[] {0.0, -0.0, Double.NaN}) {
        values.add(new Wide(true, (byte) -1, (short) 2, 'c', 4, 1L << 40, 1, number, null));
        values.add(
            new Wide(
                true, (byte) -1, (short) 2, 'c', 4, 1L << 40, (float) number, 1, "a".repeat(2)));
      }
    }
    values.add(null);
    List<Object> results = new ArrayList<>();
    for (Object value : values) {
      results.add(value + " " + Objects.hashCode(value));
      values.forEach(other -> results.add(value != null && value.equals(other)));
    }
    return results;
  }

  private int secret(int factor) {
    return own * factor;
  }

  private static Runnable constant() {
    return () -> {};
  }

  private interface Greeter {
    String name();

    default Supplier<String> greeting() {
      return () -> "Hello, " + name();
    }
  }

  private record Empty() {}

  private record Wide(
      boolean z, byte b, short s, char c, int i, long j, float f, double d, String text) {}
}
