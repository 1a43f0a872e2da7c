package dev.segue.expressions.kernel;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Lets the parts of a lambda's body that use none of its parameters reach the rows of its call. */
public final class LambdaScope {
  private final int ownerColumn;
  private final BitSet read = new BitSet();
  private @Nullable KernelCall rows;

  /** The body finds each element's row of the call in a column, whose number must be free. */
  public LambdaScope(int ownerColumn) {
    this.ownerColumn = ownerColumn;
  }

  /** A value of the call's rows, as a part of the body. */
  public RowValue share(KernelNode value) {
    value.addColumns(read);
    return new RowValue(this, value);
  }

  int ownerColumn() {
    return ownerColumn;
  }

  /** The columns that the shared values read. */
  BitSet read() {
    return read;
  }

  KernelCall rows() {
    return requireNonNull(rows);
  }

  void setRows(@Nullable KernelCall rows) {
    this.rows = rows;
  }
}
