package dev.segue.expressions.function.text;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Concatenates strings or arrays, with or without a separator. */
public final class Concatenation {
  private static final DataType STRINGS = new ArrayType(Primitive.STRING);

  private Concatenation() {}

  static KernelNode concat(CallSite call) {
    List<KernelNode> written = call.arguments();
    if (written.stream().anyMatch(node -> node.type() instanceof ArrayType)) {
      List<KernelNode> arrays = call.unify(written);
      return call.total(
          arrays.get(0).type(), Concatenation::concatArrays, arrays.toArray(new KernelNode[0]));
    }
    boolean binary =
        !written.isEmpty() && written.stream().allMatch(node -> node.type() == Primitive.BINARY);
    DataType type = binary ? Primitive.BINARY : Primitive.STRING;
    KernelNode[] parts = new KernelNode[call.size()];
    Arrays.setAll(parts, i -> call.argument(i, type));
    return call.total(
        type,
        rows ->
            rows.eachText(
                (row, out) -> {
                  int start = out.size();
                  for (int i = 0; i < parts.length; i++) {
                    Utf8Ranges.write(rows.bytes(i), row, out);
                    rows.checkLength(row, out.size() - start);
                  }
                }),
        parts);
  }

  static KernelNode withSeparator(CallSite call) {
    List<KernelNode> parts =
        new ArrayList<>(List.of(call.takes(1, CallSite.ANY_NUMBER).argument(0, Primitive.STRING)));
    for (int i = 1; i < call.size(); i++) {
      parts.add(call.argument(i, call.type(i) instanceof ArrayType ? STRINGS : Primitive.STRING));
    }
    return call.nullAware(
        Primitive.STRING,
        rows -> rows.eachText((row, out) -> writeSeparated(rows, row, out)),
        parts);
  }

  public static KernelNode arrayJoin(CallSite call) {
    List<KernelNode> parts = new ArrayList<>(List.of(call.takes(2, 3).argument(0, STRINGS)));
    for (int i = 1; i < call.size(); i++) {
      parts.add(call.argument(i, Primitive.STRING));
    }
    return call.total(
        Primitive.STRING,
        rows -> rows.eachText((row, out) -> writeJoined(rows, row, out)),
        parts.toArray(new KernelNode[0]));
  }

  private static Vector concatArrays(KernelCall rows) {
    return rows.eachArray(
        (elements, row) -> {
          long count = 0;
          for (Vector argument : rows.arguments()) {
            ArrayVector array = (ArrayVector) argument;
            count += array.offsets()[row + 1] - array.offsets()[row];
            rows.checkLength(row, count * Long.BYTES);
            for (int i = array.offsets()[row]; i < array.offsets()[row + 1]; i++) {
              elements.appendFrom(array.elements(), i);
            }
          }
        });
  }

  private static void writeSeparated(KernelCall rows, int row, ByteWriter out) {
    BytesVector separator = rows.bytes(0);
    if (separator.isNull(row)) {
      rows.setNull(row);
      return;
    }
    int start = out.size();
    int written = 0;
    for (int part = 1; part < rows.arguments().size(); part++) {
      if (rows.argument(part) instanceof ArrayVector array) {
        for (int i = array.offsets()[row];
            !array.isNull(row) && i < array.offsets()[row + 1];
            i++) {
          written = append(written, separator, row, (BytesVector) array.elements(), i, out);
          rows.checkLength(row, out.size() - start);
        }
      } else {
        written = append(written, separator, row, rows.bytes(part), row, out);
        rows.checkLength(row, out.size() - start);
      }
    }
  }

  private static void writeJoined(KernelCall rows, int row, ByteWriter out) {
    ArrayVector array = (ArrayVector) rows.argument(0);
    BytesVector elements = (BytesVector) array.elements();
    int start = out.size();
    int written = 0;
    for (int i = array.offsets()[row]; i < array.offsets()[row + 1]; i++) {
      boolean replaced = elements.isNull(i) && rows.arguments().size() == 3;
      written =
          append(
              written,
              rows.bytes(1),
              row,
              replaced ? rows.bytes(2) : elements,
              replaced ? row : i,
              out);
      rows.checkLength(row, out.size() - start);
    }
  }

  /** Writes an item unless it is null, and returns how many have then been written. */
  private static int append(
      int written, BytesVector separator, int row, BytesVector items, int item, ByteWriter out) {
    if (items.isNull(item)) {
      return written;
    }
    if (written > 0) {
      Utf8Ranges.write(separator, row, out);
    }
    Utf8Ranges.write(items, item, out);
    return written + 1;
  }
}
