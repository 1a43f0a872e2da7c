package dev.segue.operators.row;

import dev.segue.expressions.cast.Casts;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Vectors;
import java.util.HashMap;
import java.util.Map;

/** {@code fillNa}. */
public final class FillNaStep extends StepDefinition<FillNaStep.Properties> {
  public record Properties(
      @Property(value = "Constants by column name.", shape = Property.Shape.WHOLE)
          Map<String, Node> values) {}

  public FillNaStep() {
    super("fillNa", Properties.class, "Replaces nulls, and NaN, with constants.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    StructType schema = context.input().schema();
    Map<Integer, Expression> replaced = new HashMap<>();
    properties
        .values()
        .forEach(
            (name, value) -> {
              int index = schema.indexOf(name);
              Expression column =
                  replaced.getOrDefault(index, new Expression.ColumnReference(schema.name(index)));
              Expression filler;
              try {
                filler = constant(value, schema.type(index));
              } catch (SegueException e) {
                throw e.within(name).at(value.location());
              }
              Expression filled =
                  schema.type(index).isFloating()
                      ? new Expression.Call(
                          "if", new Expression.Call("isnan", column), filler, column)
                      : column;
              replaced.put(index, new Expression.Call("coalesce", filled, filler));
            });
    return Selection.replacing(replaced, context).plan();
  }

  private static Expression constant(Node node, DataType type) {
    // A text column takes what was written, so that 010 keeps its zero.
    Expression.Literal given =
        type == Primitive.STRING && node instanceof Node.Scalar scalar && !node.isNull()
            ? new Expression.Literal(type, scalar.text())
            : NodeReader.read(node, Expression.Literal.class);
    boolean fits =
        given.type() == Primitive.VOID
            || (type.isNumeric()
                ? given.type().isNumeric()
                : Casts.canCast(given.type(), type)
                    && (type == Primitive.STRING || !given.type().isNumeric()));
    if (!fits
        || (type.isIntegral()
            && given.value() instanceof Number number
            && number.doubleValue() % 1 != 0)) {
      throw new SegueException(
          "the column is "
              + type
              + ", which "
              + (given.value() == null
                  ? "a value of type " + given.type()
                  : ExpressionPrinter.print(given))
              + " does not fit");
    }
    Object value = Casts.cast(Vectors.constant(given.type(), given.value(), 1), type).value(0);
    return new Expression.Cast(
        new Expression.Literal(value == null ? Primitive.VOID : type, value), type, false);
  }
}
