package dev.segue.operators.aggregate.group;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.kernel.Kernels;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The compiled arguments and filter of an aggregate call whose values are state entries of their
 * own.
 */
public record CallArguments(List<Kernel> arguments, @Nullable Kernel filter) {
  public static CallArguments of(Expression.Call call, ExpressionCompiler compiler) {
    return new CallArguments(
        compiler.expand(call.arguments()).stream()
            .map(argument -> compiler.compile(argument.value()))
            .toList(),
        call.filter() == null ? null : compiler.compileCondition(call.filter()));
  }

  /** The arguments of the rows that pass the filter. If there is one, it notes their numbers. */
  public Batch evaluate(Batch rows, int[] passing) {
    Batch kept =
        filter == null
            ? rows
            : rows.select(passing, Kernels.selectTrue(filter.evaluate(rows), passing));
    return new Batch(
        arguments.stream().map(argument -> argument.evaluate(kept)).toList(), kept.size());
  }
}
