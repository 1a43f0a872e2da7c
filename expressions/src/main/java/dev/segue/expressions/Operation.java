package dev.segue.expressions;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Slices;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function of its inputs' values, all of which are evaluated for every row. */
final class Operation extends Node {
  /** The work, for a batch. */
  @FunctionalInterface
  interface Body {
    Vector apply(Rows rows);
  }

  enum Nulls {
    /** The result is null wherever an input is. */
    PROPAGATE,
    /** The body decides. */
    INSPECT
  }

  enum Risk {
    NONE,
    MAY_FAIL
  }

  private final Body body;
  private final Nulls nulls;
  private final Blame blame;
  private final boolean harmless;

  /** Whether it may run on a dictionary's entries, used or not, instead of on the rows. */
  private final boolean takesDictionary;

  private @Nullable Slices dictionary;
  private @Nullable Vector byEntry;

  Operation(DataType type, List<Node> inputs, Body body, Nulls nulls, Risk risk, Blame blame) {
    super(type, inputs);
    this.body = body;
    this.nulls = nulls;
    this.blame = blame;
    harmless = risk == Risk.NONE && areHarmless(inputs);
    boolean onlyFirstVaries = !inputs.isEmpty();
    for (int i = 1; i < inputs.size(); i++) {
      onlyFirstVaries &= inputs.get(i) instanceof Constant;
    }
    takesDictionary = risk == Risk.NONE && nulls == Nulls.PROPAGATE && onlyFirstVaries;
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
    if (takesDictionary
        && first instanceof BytesVector text
        && text.ids() != null
        && text.slices().count() < batch.size()) {
      return Views.masked(byEntry(text).select(text.ids(), batch.size()), text.nulls());
    }
    return apply(new ArrayList<>(List.of(first)), batch);
  }

  private Vector byEntry(BytesVector text) {
    if (byEntry == null || dictionary != text.slices()) {
      dictionary = text.slices();
      Vector entries = new BytesVector(text.type(), dictionary.count(), dictionary, null, null);
      byEntry = apply(new ArrayList<>(List.of(entries)), new Batch(List.of(), entries.size()));
    }
    return byEntry;
  }

  /** Evaluates the inputs that are still missing, then the body. */
  private Vector apply(List<Vector> arguments, Batch batch) {
    while (arguments.size() < inputs().size()) {
      arguments.add(inputs().get(arguments.size()).evaluate(batch));
    }
    Rows rows = new Rows(type(), arguments, batch, blame);
    return body.apply(nulls == Nulls.PROPAGATE ? rows.propagateNulls() : rows);
  }
}
