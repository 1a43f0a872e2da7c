package dev.segue.operators.join;

import dev.segue.expressions.cast.Coercion;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.step.Aliases;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a left row followed by those of a right one, each under a name of its own. A
 * condition is written over these.
 */
public final class PairColumns {
  private final List<StreamType> inputs;
  private final List<SharedKey> keys;
  private final StructType schema;
  private final Aliases aliases;

  /** A column of {@code keys}: where each side has it, and the type in which they are compared. */
  public record SharedKey(int left, int right, DataType type) {
    int in(Side side) {
      return side == Side.LEFT ? left : right;
    }
  }

  public PairColumns(List<StreamType> inputs, List<ColumnName> keyNames) {
    this.inputs = inputs;
    keys = keyNames.stream().map(key -> sharedKey(key.name())).distinct().toList();
    List<Field> fields = new ArrayList<>();
    Map<String, String> byColumn = new HashMap<>();
    for (Side side : Side.values()) {
      StreamType input = input(side);
      for (int column = 0; column < input.schema().size(); column++) {
        String name = input.schema().name(column);
        String alias = input.aliases().byColumn().get(name);
        if (isAmbiguous(side, column)) {
          alias = hasOwnAlias(side, column) ? alias : side.toString();
          name = alias + "." + input.aliases().plainName(name);
        }
        fields.add(new Field(name, input.schema().type(column)));
        if (alias != null) {
          byColumn.put(name, alias);
        }
      }
    }
    schema = new StructType(fields);
    aliases = new Aliases(byColumn);
  }

  StreamType input(Side side) {
    return inputs.get(side.input());
  }

  StructType schema() {
    return schema;
  }

  public List<SharedKey> keys() {
    return keys;
  }

  public boolean isKey(Side side, int column) {
    return keys.stream().anyMatch(key -> key.in(side) == column);
  }

  /** What a side's column is called in an output that has both sides' columns. */
  public String outputName(Side side, int column) {
    String name = input(side).schema().name(column);
    if (!isAmbiguous(side, column)) {
      return name;
    } else if (hasOwnAlias(side, column)) {
      return schema.name(offset(side) + column);
    } else if (namesakes(side, column).allMatch(other -> hasOwnAlias(side.other(), other))) {
      return name;
    }
    throw new SegueException(
        "both sides have a column `"
            + name
            + "`. Rename or drop one of them, add it to `keys`, or give each side its own `alias`.");
  }

  /** A condition as it was written, with each column under its name here. */
  Expression resolve(Expression condition) {
    return aliases.resolve(condition, schema);
  }

  /** The sides whose columns a resolved expression reads. */
  Set<Side> sidesOf(Expression expression) {
    return Arrays.stream(Side.values())
        .filter(side -> !columnsOf(expression, side).isEmpty())
        .collect(Collectors.toSet());
  }

  /** The columns of one side that a resolved expression reads. */
  BitSet columnsOf(Expression expression, Side side) {
    BitSet read = new BitSet();
    for (Expression.ColumnReference reference :
        Stars.expand(expression, schema).find(Expression.ColumnReference.class)) {
      int column = schema.find(reference.name()) - offset(side);
      if (column >= 0 && column < input(side).schema().size()) {
        read.set(column);
      }
    }
    return read;
  }

  /** A resolved expression that reads one side only, over that side's own columns. */
  Expression over(Side side, Expression expression) {
    return expression.transform(
        node ->
            node instanceof Expression.ColumnReference column && schema.find(column.name()) >= 0
                ? reference(side, schema.find(column.name()) - offset(side))
                : node);
  }

  /** One of a side's own columns. */
  Expression reference(Side side, int column) {
    return new Expression.ColumnReference(input(side).schema().name(column));
  }

  private int offset(Side side) {
    return side == Side.LEFT ? 0 : input(Side.LEFT).schema().size();
  }

  /** Whether a column's plain name could mean another. That of a key means the left one. */
  private boolean isAmbiguous(Side side, int column) {
    return !(side == Side.LEFT && isKey(side, column))
        && namesakes(side, column).findAny().isPresent();
  }

  private boolean hasOwnAlias(Side side, int column) {
    String alias = aliasOf(side, column);
    return alias != null
        && namesakes(side, column)
            .noneMatch(other -> alias.equalsIgnoreCase(aliasOf(side.other(), other)));
  }

  private @Nullable String aliasOf(Side side, int column) {
    return input(side).aliases().byColumn().get(input(side).schema().name(column));
  }

  /** The other side's columns that have the same plain name. */
  private IntStream namesakes(Side side, int column) {
    String name = plainName(side, column);
    return IntStream.range(0, input(side.other()).schema().size())
        .filter(other -> plainName(side.other(), other).equalsIgnoreCase(name));
  }

  private String plainName(Side side, int column) {
    return input(side).aliases().plainName(input(side).schema().name(column));
  }

  private SharedKey sharedKey(String name) {
    StructType left = input(Side.LEFT).schema();
    StructType right = input(Side.RIGHT).schema();
    int inLeft = left.indexOf(name);
    int inRight = right.find(name);
    if (inRight < 0) {
      throw Names.unknown("column", name, right.names()).within("with");
    }
    DataType common =
        Coercion.common(left.type(inLeft), right.type(inRight))
            .orElseThrow(
                () ->
                    new SegueException(
                        "the key `"
                            + name
                            + "` is "
                            + left.type(inLeft)
                            + " in the stream, but "
                            + right.type(inRight)
                            + (input(Side.RIGHT).bounded() ? " in the table" : " in `with`")
                            + ". Cast one of them."));
    return new SharedKey(inLeft, inRight, common);
  }
}
