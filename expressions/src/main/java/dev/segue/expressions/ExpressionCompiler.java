package dev.segue.expressions;

import dev.segue.expressions.cast.Casts;
import dev.segue.expressions.function.ColumnNames;
import dev.segue.expressions.function.Generator;
import dev.segue.expressions.kernel.FailurePolicy;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Alias;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.expression.Expression.Star;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Compiles expressions over one schema. Whatever is wrong with one is a {@link SegueException}. */
public final class ExpressionCompiler {
  private final Binder binder;

  public ExpressionCompiler(StructType input, Environment environment) {
    this(input, StructType.EMPTY, environment);
  }

  /**
   * Hidden columns follow the visible ones. An expression may name them, but {@code *} leaves them
   * out.
   */
  public ExpressionCompiler(StructType visible, StructType hidden, Environment environment) {
    binder = new Binder(visible, hidden, environment);
  }

  /** A compiler over a step's first input, hidden columns included. */
  public static ExpressionCompiler over(StepContext step) {
    return new ExpressionCompiler(step.input().schema(), step.input().hidden(), step.environment());
  }

  /** Compiles an expression that gives one value a row. An alias is ignored. */
  public Kernel compile(Expression expression) {
    return binder.bind(expression);
  }

  /** The same, where only some fields of a struct are read. The others may then be null. */
  public Kernel compile(Expression expression, Predicate<String> usedFields) {
    return binder.bind(expression, usedFields);
  }

  /** Compiles the call of a {@link Generator}, to an array with a struct for each new row. */
  public Kernel compileGenerator(Expression.Call call) {
    return binder.generate(call, FunctionCatalog.generatorOf(call).orElseThrow());
  }

  /** Compiles an expression that must be a boolean. */
  public Kernel compileCondition(Expression expression) {
    if (expression instanceof Alias alias) {
      throw new SegueException(
          "the condition "
              + FailurePolicy.quote(alias.value())
              + " is followed by the name `"
              + alias.names().get(0)
              + "`. Is an operator missing?");
    }
    KernelNode condition = binder.bind(expression);
    if (condition.type() != Primitive.BOOLEAN && condition.type() != Primitive.VOID) {
      throw new SegueException(
          "the condition "
              + FailurePolicy.quote(expression)
              + " must be boolean, but it is "
              + condition.type());
    }
    return Casts.node(condition, Primitive.BOOLEAN, FailurePolicy.UNNAMED);
  }

  /**
   * Expands a selection's stars, and names each item as Spark would. An alias with one name is
   * taken off its value; one with several stays on. A generator that has no alias gets one of its
   * own names.
   */
  public List<NamedExpression> expand(List<Expression> selection) {
    List<NamedExpression> items = new ArrayList<>();
    for (Expression written : selection) {
      for (Expression item :
          written instanceof Star star ? binder.expand(star) : List.of(written)) {
        Expression named =
            item instanceof Expression.Call call && FunctionCatalog.generatorOf(call).isPresent()
                ? new Alias(item, Generator.columnsOf(compileGenerator(call)).names())
                : item;
        Expression value =
            named instanceof Alias alias && alias.names().size() == 1 ? alias.value() : named;
        items.add(new NamedExpression(ColumnNames.of(named), value));
      }
    }
    return items;
  }

  /** The value of an expression that names no column. */
  public Literal evaluateConstant(Expression expression) {
    KernelNode node = binder.bind(expression);
    if (node.readsColumns()) {
      throw new SegueException(
          FailurePolicy.quote(expression) + " must be a constant, but it uses a column");
    }
    return new Literal(node.type(), node.evaluate(KernelNode.ONE_ROW).value(0));
  }
}
