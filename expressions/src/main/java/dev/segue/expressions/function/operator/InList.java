package dev.segue.expressions.function.operator;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.Junction;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** {@code a in (b, c)}. A list of constants becomes a table. */
final class InList {
  private final List<KernelNode> candidates;
  private final boolean listHasNull;

  private InList(List<KernelNode> constants) {
    candidates = constants.stream().filter(node -> !((Constant) node).single().isNull(0)).toList();
    listHasNull = candidates.size() < constants.size();
  }

  static KernelNode bind(CallSite call) {
    List<KernelNode> written = call.takes(2, CallSite.ANY_NUMBER).arguments();
    if (call.type(0) instanceof StructType names) {
      written.replaceAll(
          node ->
              node.type() instanceof StructType type
                  ? call.cast(node, Comparison.renamed(type, names))
                  : node);
    }
    List<KernelNode> all = call.unify(written);
    KernelNode value = all.get(0);
    List<KernelNode> list = all.subList(1, all.size());
    if (!list.stream().allMatch(Constant.class::isInstance)) {
      return call.sharing(
          value,
          shared ->
              Junction.or(
                  list.stream().map(item -> Comparison.EQUAL.bind(call, shared, item)).toList()));
    }
    Comparators.requireOrdered(value.type());
    InList membership = new InList(list);
    return call.total(
        Primitive.BOOLEAN,
        Values.isLong(value.type()) ? membership.amongLongs() : membership.amongKeys(),
        value);
  }

  private FunctionKernel.Body amongLongs() {
    long[] sorted =
        candidates.stream()
            .mapToLong(node -> ((LongVector) ((Constant) node).single()).values()[0])
            .sorted()
            .toArray();
    return rows -> {
      long[] values = rows.longs(0);
      return rows.eachLong(
          row -> Arrays.binarySearch(sorted, values[row]) >= 0 ? 1 : missing(rows, row));
    };
  }

  private FunctionKernel.Body amongKeys() {
    KeyTable table = new KeyTable(candidates.size());
    ByteWriter key = new ByteWriter(64);
    for (KernelNode candidate : candidates) {
      table.add(encode(((Constant) candidate).single(), 0, key));
    }
    return rows ->
        rows.eachLong(
            row -> table.find(encode(rows.argument(0), row, key)) >= 0 ? 1 : missing(rows, row));
  }

  private static ByteWriter encode(Vector vector, int row, ByteWriter key) {
    key.resize(0);
    ValueCodec.writeKey(vector, row, key);
    return key;
  }

  private long missing(KernelCall rows, int row) {
    return listHasNull ? rows.setNull(row) : 0;
  }
}
