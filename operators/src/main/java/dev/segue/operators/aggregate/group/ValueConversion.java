package dev.segue.operators.aggregate.group;

import dev.segue.expressions.aggregate.StoredAggregate;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Rewrites the aggregates in a group's value from one {@link ValueLayout} to another. */
public final class ValueConversion {
  private static final int ADDED = -1;

  private final List<Form> stored;
  private final int storedGeneration;
  private final boolean keepsGeneration;

  /** For each aggregate, its place in a stored value, or {@link #ADDED}. */
  private final int[] sources;

  private final List<byte[]> emptyStates = new ArrayList<>();

  /** How to pass over one aggregate's bytes, and what they are before any row. */
  public record Form(Consumer<ByteReader> skip, Supplier<byte[]> empty) {
    public static Form of(StoredAggregate aggregate) {
      return new Form(aggregate::skip, aggregate::empty);
    }
  }

  /** The function gives the form of an aggregate's layout. */
  public ValueConversion(ValueLayout from, ValueLayout to, Function<String, Form> forms) {
    storedGeneration = from.generation();
    keepsGeneration = to.generation() > 0;
    stored = from.parts().stream().map(part -> forms.apply(part.aggregate())).toList();
    sources = new int[to.parts().size()];
    Function<String, List<Integer>> oldPlaces = from.places();
    Function<String, List<Integer>> newPlaces = to.places();
    for (int place = 0; place < sources.length; place++) {
      String aggregate = to.parts().get(place).aggregate();
      List<Integer> places = oldPlaces.apply(aggregate);
      int rank = newPlaces.apply(aggregate).indexOf(place);
      sources[place] = places.isEmpty() ? ADDED : places.get(Math.min(rank, places.size() - 1));
      emptyStates.add(forms.apply(aggregate).empty().get());
    }
  }

  /** Whether the aggregate at a place was stored at another, or at the same. */
  public boolean comesFrom(int place, int storedPlace) {
    return place < sources.length && sources[place] == storedPlace;
  }

  public void convert(ByteReader value, ByteWriter out) {
    convertAfter(0, 0, value, out);
  }

  /**
   * Converts only the first aggregates, of which there were and are so many. None comes from a
   * later one.
   */
  public void convertFirst(int storedCount, int count, ByteReader value, ByteWriter out) {
    copy(boundsOf(0, storedCount, value), 0, count, value, out);
  }

  /** Converts what follows those. */
  public void convertAfter(int storedCount, int count, ByteReader value, ByteWriter out) {
    copy(boundsOf(storedCount, stored.size(), value), count, sources.length, value, out);
    if (keepsGeneration) {
      // The number of a generation whose aggregates were all removed is used again.
      out.writeVarLong(storedGeneration == 0 ? 0 : Math.min(storedGeneration, value.readVarLong()));
    }
  }

  /** Passes over some stored aggregates, and returns where each starts. */
  private int[] boundsOf(int first, int end, ByteReader value) {
    int[] bounds = new int[end + 1];
    bounds[first] = value.position();
    for (int place = first; place < end; place++) {
      stored.get(place).skip().accept(value);
      bounds[place + 1] = value.position();
    }
    return bounds;
  }

  private void copy(int[] bounds, int first, int end, ByteReader value, ByteWriter out) {
    for (int place = first; place < end; place++) {
      int source = sources[place];
      if (source == ADDED) {
        out.write(emptyStates.get(place));
      } else {
        out.write(value.array(), bounds[source], bounds[source + 1] - bounds[source]);
      }
    }
  }
}
