package dev.segue.expressions.function;

import static java.util.Objects.requireNonNull;

import dev.segue.expressions.cast.Casts;
import dev.segue.expressions.cast.Coercion;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.FailurePolicy;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.SharedValue;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Call;
import dev.segue.spi.expression.Expression.Variable;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One call being compiled: its arguments, and the means to build its kernel. */
public final class CallSite {
  /** What a call needs from the compiler of the expression that it stands in. */
  public interface Compiler {
    KernelNode bind(Expression expression);

    Environment environment();

    /** A column number beyond the input's, for a value that a call uses more than once. */
    int freeColumn();

    @Nullable FunctionDefinition builtIn(String name);
  }

  public static final int ANY_NUMBER = Integer.MAX_VALUE;

  private final Compiler compiler;
  private final Call call;
  private final FailurePolicy onFailure;
  private final @Nullable KernelNode[] arguments;

  /** Arguments are compiled when they are first asked for, unless they are given. */
  public CallSite(
      Compiler compiler, Call call, FailurePolicy onFailure, @Nullable KernelNode[] arguments) {
    this.compiler = compiler;
    this.call = call;
    this.onFailure = onFailure;
    this.arguments = arguments;
  }

  public String name() {
    return call.name();
  }

  public int size() {
    return arguments.length;
  }

  public Environment environment() {
    return compiler.environment();
  }

  public Expression syntax(int index) {
    return call.arguments().get(index);
  }

  /** Checks the number of arguments. */
  public CallSite takes(int least, int most) {
    if (size() >= least && size() <= most) {
      return this;
    }
    String range =
        least == most
            ? "" + least
            : most == ANY_NUMBER ? least + " or more" : least + " to " + most;
    SegueException error =
        error(
            "`"
                + name()
                + "` takes "
                + range
                + (most == 1 && least == 1 ? " argument" : " arguments")
                + ", not "
                + size());
    FunctionDefinition definition = compiler.builtIn(name());
    throw definition == null
        ? error
        : error.withNote("Write " + definition.description().signature() + ".");
  }

  public CallSite takes(int count) {
    return takes(count, count);
  }

  public KernelNode argument(int index) {
    KernelNode argument = arguments[index];
    if (argument == null) {
      argument = compiler.bind(syntax(index));
      arguments[index] = argument;
    }
    return argument;
  }

  /** An argument, cast to the type that the function wants. */
  public KernelNode argument(int index, DataType wanted) {
    DataType found = type(index);
    if (!Coercion.isImplicit(found, wanted)) {
      throw misfit(index, wanted.toString());
    }
    return cast(argument(index), wanted);
  }

  /** An optional argument, or its default. */
  public KernelNode argumentOr(int index, DataType wanted, Object otherwise) {
    return index < size() ? argument(index, wanted) : Constant.of(wanted, otherwise);
  }

  /** All arguments, which must be exactly one for each type. */
  public KernelNode[] arguments(DataType... wanted) {
    takes(wanted.length);
    KernelNode[] cast = new KernelNode[wanted.length];
    Arrays.setAll(cast, i -> argument(i, wanted[i]));
    return cast;
  }

  public List<KernelNode> arguments() {
    List<KernelNode> all = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      all.add(argument(i));
    }
    return all;
  }

  public DataType type(int index) {
    return argument(index).type();
  }

  /** The value of an argument on which the result's type depends. */
  public @Nullable Object constant(int index, DataType wanted) {
    for (Variable variable : syntax(index).find(Variable.class)) {
      if (variable.value() == null) {
        throw error(
            "binding `$"
                + variable.name()
                + "` would change the columns, since the result's type depends on its value. Use a constant or a param.");
      }
    }
    KernelNode argument = argument(index, wanted);
    if (argument.readsColumns()) {
      throw error("argument " + (index + 1) + " of `" + name() + "` must be a constant");
    }
    return argument.evaluate(KernelNode.ONE_ROW).value(0);
  }

  public KernelNode cast(KernelNode value, DataType type) {
    return Casts.node(value, type, onFailure);
  }

  /** Values cast to their common type. */
  public List<KernelNode> unify(List<KernelNode> values) {
    DataType common = Primitive.VOID;
    for (KernelNode value : values) {
      common = common(common, value.type());
    }
    List<KernelNode> cast = new ArrayList<>();
    for (KernelNode value : values) {
      cast.add(cast(value, common));
    }
    return cast;
  }

  public DataType common(DataType a, DataType b) {
    return Coercion.common(a, b)
        .orElseThrow(() -> error(a + " and " + b + " have no common type. Cast one to the other."));
  }

  /** Builds a kernel that uses a value more than once. */
  public KernelNode sharing(KernelNode value, UnaryOperator<KernelNode> body) {
    return SharedValue.of(value, compiler.freeColumn(), body);
  }

  /** A kernel that gives null for any null input, and may fail. */
  public KernelNode partial(DataType type, FunctionKernel.Body body, KernelNode... inputs) {
    return operation(
            type,
            List.of(inputs),
            body,
            FunctionKernel.Nulls.PROPAGATE,
            FunctionKernel.Risk.MAY_FAIL)
        .folded();
  }

  /** A kernel that gives null for any null input, and never fails. */
  public KernelNode total(DataType type, FunctionKernel.Body body, KernelNode... inputs) {
    return operation(
            type, List.of(inputs), body, FunctionKernel.Nulls.PROPAGATE, FunctionKernel.Risk.NONE)
        .folded();
  }

  /** A kernel that deals with null inputs itself, and never fails. */
  public KernelNode nullAware(DataType type, FunctionKernel.Body body, List<KernelNode> inputs) {
    return operation(type, inputs, body, FunctionKernel.Nulls.INSPECT, FunctionKernel.Risk.NONE)
        .folded();
  }

  /** A kernel that is never computed ahead of its rows. */
  public KernelNode operation(
      DataType type,
      List<KernelNode> inputs,
      FunctionKernel.Body body,
      FunctionKernel.Nulls nulls,
      FunctionKernel.Risk risk) {
    return new FunctionKernel(type, inputs, body, nulls, risk, onFailure);
  }

  public SegueException misfit(int index, String wanted) {
    return error(
        "argument "
            + (index + 1)
            + " of `"
            + name()
            + "` must be "
            + wanted
            + ", but it is "
            + type(index));
  }

  public SegueException error(String problem) {
    return new SegueException(
        "in " + FailurePolicy.quote(requireNonNull(onFailure.expression())) + ", " + problem);
  }
}
