package dev.segue.expressions.function.nested;

import dev.segue.expressions.kernel.Elements;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.SharedCollections;
import dev.segue.expressions.kernel.ValueOrder;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.MapVector;
import dev.segue.spi.vector.Vector;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds a call's second argument among the elements or keys of {@link SharedCollections}, which are
 * its first.
 */
final class SharedSearch {
  static final int ABSENT = -1;

  /** The value is absent from an array that has a null. */
  static final int UNKNOWN = -2;

  /** An index pays off for collections longer than this, each searched more often than this. */
  private static final int FEW = 8;

  private final SharedCollections collections;
  private final ValueOrder order;
  private @Nullable Index index;

  SharedSearch(SharedCollections collections, ValueOrder order) {
    this.collections = collections;
    this.order = order;
  }

  /** Gives the position of each row's value, or {@link #ABSENT} or {@link #UNKNOWN}. */
  IntUnaryOperator positions(KernelCall rows) {
    Vector searched = collections.values();
    Vector keys =
        searched instanceof MapVector map ? map.keys() : ((ArrayVector) searched).elements();
    int[] offsets = Elements.offsetsOf(searched);
    long[] places = rows.longs(0);
    Vector wanted = rows.argument(1);
    if (index == null || index.searched != searched) {
      int length = offsets[searched.size()] - offsets[0];
      boolean pays = Math.min(rows.size(), length) > (long) FEW * searched.size();
      index = pays ? new Index(searched, keys) : null;
    }
    Index built = index;
    if (built != null) {
      return row -> built.find((int) places[row], wanted, row);
    }
    return row -> {
      int place = (int) places[row];
      int missing = ABSENT;
      for (int i = offsets[place]; i < offsets[place + 1]; i++) {
        if (keys.isNull(i)) {
          missing = UNKNOWN;
        } else if (order.compare(keys, i, wanted, row) == 0) {
          return i;
        }
      }
      return missing;
    };
  }

  private static final class Index {
    private final Vector searched;
    private final ElementTable table = new ElementTable();
    private final int[] positionOfNumber;
    private final boolean[] hasNull;

    Index(Vector searched, Vector keys) {
      this.searched = searched;
      int[] offsets = Elements.offsetsOf(searched);
      positionOfNumber = new int[offsets[searched.size()] - offsets[0]];
      hasNull = new boolean[searched.size()];
      for (int place = 0; place < searched.size(); place++) {
        for (int i = offsets[place]; !searched.isNull(place) && i < offsets[place + 1]; i++) {
          if (keys.isNull(i)) {
            hasNull[place] = true;
          } else if (table.add(place, keys, i)) {
            positionOfNumber[table.size() - 1] = i;
          }
        }
      }
    }

    int find(int place, Vector wanted, int row) {
      int number = table.find(place, wanted, row);
      return number >= 0 ? positionOfNumber[number] : hasNull[place] ? UNKNOWN : ABSENT;
    }
  }
}
