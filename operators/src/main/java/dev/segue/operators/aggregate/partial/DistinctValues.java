package dev.segue.operators.aggregate.partial;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.kernel.Kernels;
import dev.segue.operators.aggregate.group.CallArguments;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values that a task's distinct counts have seen in each of its groups since they were last
 * sent. Counts that differ only in their filters form a family, which keeps a value once.
 *
 * <p>If there are distinct counts, a group's message ends with its values and a zero. Each is the
 * number from one of the count that a mask's lowest bit stands for, the mask of the counts that saw
 * it, and its bytes with their length.
 */
final class DistinctValues {
  private final List<Family> families;
  private final ByteWriter scratch = new ByteWriter(64);

  /** What a family's counts share. One mask has room for the counts from {@code first} on. */
  private record Kinship(List<Expression> arguments, int first) {}

  /** A count's bit in a mask, and its filter. */
  private record Member(int bit, @Nullable Kernel filter) {}

  DistinctValues(List<Expression.Call> calls, ExpressionCompiler compiler) {
    Map<Kinship, Family> found = new LinkedHashMap<>();
    for (int count = 0; count < calls.size(); count++) {
      Expression.Call call = calls.get(count);
      Kinship kinship = new Kinship(call.arguments(), count - count % Integer.SIZE);
      CallArguments compiled = CallArguments.of(call, compiler);
      found
          .computeIfAbsent(kinship, unused -> new Family(compiled.arguments(), kinship.first()))
          .members
          .add(new Member(count % Integer.SIZE, compiled.filter()));
    }
    families = List.copyOf(found.values());
  }

  void add(Batch rows, int[] groupOfRow) {
    families.forEach(family -> family.add(rows, groupOfRow));
  }

  void check(Batch rows) {
    families.forEach(family -> family.evaluate(rows, new int[rows.size()], new int[rows.size()]));
  }

  int bytes() {
    int bytes = 0;
    for (Family family : families) {
      bytes += family.sightings.bytes() + family.encoded.keyBytes();
    }
    return bytes;
  }

  /** Prepares for {@link #write}. */
  void sortByGroup(int groupCount) {
    families.forEach(family -> family.sightings.sortByGroup(groupCount));
  }

  /** Ends a group's message. */
  void write(int group, ByteWriter message) {
    if (!families.isEmpty()) {
      for (int family = 0; family < families.size(); family++) {
        families.get(family).write(group, message);
      }
      message.writeByte(0);
    }
  }

  void clear() {
    for (Family family : families) {
      family.sightings.clear();
      family.encoded.clear();
    }
  }

  private final class Family {
    private final List<Kernel> arguments;
    private final int firstCount;
    private final List<Member> members = new ArrayList<>();

    /**
     * A whole number stands for itself there, and any other value has its id in {@link #encoded}.
     */
    private final Sightings sightings = new Sightings();

    private final KeyTable encoded = new KeyTable(0);

    Family(List<Kernel> arguments, int firstCount) {
      this.arguments = arguments;
      this.firstCount = firstCount;
    }

    void add(Batch rows, int[] groupOfRow) {
      int[] masks = new int[rows.size()];
      int[] passing = new int[rows.size()];
      Batch values = evaluate(rows, masks, passing);
      Vector[] columns = values.columns().toArray(Vector[]::new);
      long[] numbers =
          columns.length == 1 && columns[0] instanceof LongVector whole ? whole.values() : null;
      for (int index = 0; index < values.size(); index++) {
        if (!hasNull(columns, index)) {
          int row = passing[index];
          sightings.add(
              groupOfRow[row], numbers == null ? idOf(columns, index) : numbers[index], masks[row]);
        }
      }
    }

    /**
     * The arguments of the rows that some count takes. It notes every row's mask, and those rows'
     * numbers.
     */
    Batch evaluate(Batch rows, int[] masks, int[] passing) {
      members.forEach(member -> mark(member, rows, masks));
      int count = 0;
      for (int row = 0; row < masks.length; row++) {
        passing[count] = row;
        count += masks[row] == 0 ? 0 : 1;
      }
      Batch kept = count == rows.size() ? rows : rows.select(passing, count);
      return new Batch(arguments.stream().map(argument -> argument.evaluate(kept)).toList(), count);
    }

    void write(int group, ByteWriter message) {
      for (int pair = sightings.start(group); pair < sightings.start(group + 1); pair++) {
        message.writeVarLong(firstCount + 1L);
        message.writeVarLong(Integer.toUnsignedLong(sightings.mask(pair)));
        if (encoded.size() == 0) {
          scratch.resize(0);
          ValueCodec.writeWhole(sightings.number(pair), scratch);
          message.writeSized(scratch.array(), 0, scratch.size());
        } else {
          int id = (int) sightings.number(pair);
          message.writeSized(encoded.data(), encoded.start(id), encoded.length(id));
        }
      }
    }

    private int idOf(Vector[] columns, int row) {
      scratch.resize(0);
      ValueCodec.writeKey(columns, row, scratch);
      return encoded.add(scratch);
    }
  }

  /** Sets a count's bit for the rows that pass its filter. */
  private static void mark(Member member, Batch rows, int[] masks) {
    int bit = 1 << member.bit();
    int[] chosen = Vectors.range(0, rows.size());
    int count =
        member.filter() == null
            ? chosen.length
            : Kernels.selectTrue(member.filter().evaluate(rows), chosen);
    for (int index = 0; index < count; index++) {
      masks[chosen[index]] |= bit;
    }
  }

  private static boolean hasNull(Vector[] columns, int row) {
    for (Vector column : columns) {
      if (column.isNull(row)) {
        return true;
      }
    }
    return false;
  }
}
