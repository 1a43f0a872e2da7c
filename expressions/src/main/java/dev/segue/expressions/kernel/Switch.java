package dev.segue.expressions.kernel;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A {@link CaseWhen} that compares one value with constants. A table gives each row's branch. */
public final class Switch extends KernelNode {
  private final KeyTable table;
  private final int[] branchOfKey;
  private final List<KernelNode> branches;
  private final ByteWriter key = new ByteWriter(32);

  /** The keys have the subject's type. There is a branch for each, and then one for other rows. */
  public Switch(KernelNode subject, List<Constant> keys, List<KernelNode> branches) {
    super(branches.get(0).type(), Stream.concat(Stream.of(subject), branches.stream()).toList());
    this.branches = branches;
    table = new KeyTable(keys.size());
    branchOfKey = new int[keys.size()];
    for (int branch = 0; branch < keys.size(); branch++) {
      Vector value = keys.get(branch).single();
      int unseen = table.size();
      if (!value.isNull(0) && table.add(encode(value, 0)) == unseen) {
        branchOfKey[unseen] = branch;
      }
    }
  }

  @Override
  public Vector evaluate(Batch batch) {
    Vector subject = inputs().get(0).evaluate(batch);
    // A row's branch above its number, so that sorting gathers each branch's rows in order.
    long[] choices = new long[batch.size()];
    for (int row = 0; row < choices.length; row++) {
      int found = table.find(encode(subject, row));
      long branch = found < 0 ? branches.size() - 1 : branchOfKey[found];
      choices[row] = branch << Integer.SIZE | row;
    }
    Arrays.sort(choices);
    Interleaving result = new Interleaving(type(), batch.size());
    for (int from = 0, to = 0; from < choices.length; from = to) {
      int branch = (int) (choices[from] >>> Integer.SIZE);
      while (to < choices.length && choices[to] >>> Integer.SIZE == branch) {
        to++;
      }
      int[] rows = new int[to - from];
      for (int i = 0; i < rows.length; i++) {
        rows[i] = (int) choices[from + i];
      }
      result.put(branches.get(branch).evaluateAt(batch, rows, rows.length), rows);
    }
    return result.build();
  }

  private ByteWriter encode(Vector values, int row) {
    key.resize(0);
    ValueCodec.writeKey(values, row, key);
    return key;
  }
}
