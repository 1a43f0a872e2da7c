package dev.segue.expressions.kernel;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Slices;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies a function's body to its inputs, all of which are evaluated for every row. */
public final class FunctionKernel extends KernelNode {
  /** The work, for a batch. */
  @FunctionalInterface
  public interface Body {
    Vector apply(KernelCall rows);
  }

  public enum Nulls {
    /** The result is null wherever an input is. */
    PROPAGATE,
    /** The body decides. */
    INSPECT
  }

  public enum Risk {
    NONE,
    MAY_FAIL
  }

  /** More entries than this are no dictionary, but a table that rows are picked from. */
  private static final int MOST_ENTRIES = 1 << 17;

  private static final long LIKELY_BATCHES = 4;

  private final Body body;
  private final Nulls nulls;
  private final FailurePolicy onFailure;
  private final boolean harmless;

  /** Whether it may run on a dictionary's entries, used or not, instead of on the rows. */
  private final boolean takesDictionary;

  private @Nullable Slices dictionary;
  private @Nullable Vector byEntry;

  /** How many more rows must come with that dictionary before its entries are the lesser work. */
  private long rowsToGo;

  public FunctionKernel(
      DataType type,
      List<KernelNode> inputs,
      Body body,
      Nulls nulls,
      Risk risk,
      FailurePolicy onFailure) {
    super(type, inputs);
    this.body = body;
    this.nulls = nulls;
    this.onFailure = onFailure;
    harmless = risk == Risk.NONE && areHarmless(inputs);
    boolean onlyFirstVaries = !inputs.isEmpty();
    for (int i = 1; i < inputs.size(); i++) {
      onlyFirstVaries &= inputs.get(i) instanceof Constant;
    }
    takesDictionary = nulls == Nulls.PROPAGATE && onlyFirstVaries;
  }

  @Override
  boolean isHarmless() {
    return harmless;
  }

  @Override
  public Vector evaluate(Batch batch) {
    if (inputs().isEmpty()) {
      return apply(new ArrayList<>(), batch);
    }
    Vector first = inputs().get(0).evaluate(batch);
    if (takesDictionary && first instanceof BytesVector text && text.ids() != null) {
      Vector entries = byEntry(text);
      if (entries != null) {
        return Vectors.masked(entries.select(text.ids(), batch.size()), text.nulls());
      }
    }
    return apply(new ArrayList<>(List.of(first)), batch);
  }

  /** The result for each entry of some rows' dictionary; null if the rows are to be evaluated. */
  private @Nullable Vector byEntry(BytesVector text) {
    if (dictionary != text.slices()) {
      dictionary = text.slices();
      byEntry = null;
      rowsToGo = dictionary.count() > MOST_ENTRIES ? Long.MAX_VALUE : dictionary.count();
    } else {
      // Entries that come again are no mere selection from a batch, so many more rows are likely.
      rowsToGo -= LIKELY_BATCHES * text.size();
    }
    rowsToGo -= text.size();
    if (byEntry == null && rowsToGo < 0) {
      Vector entries = new BytesVector(text.type(), dictionary.count(), dictionary, null, null);
      try {
        byEntry = apply(new ArrayList<>(List.of(entries)), new Batch(List.of(), entries.size()));
      } catch (SegueException e) {
        // No row may have that entry. One that has will fail, and say where it is from.
        rowsToGo = Long.MAX_VALUE;
      }
    }
    return byEntry;
  }

  /** Evaluates the inputs that are still missing, then the body. */
  private Vector apply(List<Vector> arguments, Batch batch) {
    while (arguments.size() < inputs().size()) {
      arguments.add(inputs().get(arguments.size()).evaluate(batch));
    }
    KernelCall rows = new KernelCall(type(), arguments, batch, onFailure);
    return body.apply(nulls == Nulls.PROPAGATE ? rows.propagateNulls() : rows);
  }
}
