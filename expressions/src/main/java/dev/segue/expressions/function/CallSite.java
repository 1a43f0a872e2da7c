package dev.segue.expressions.function;

import static java.util.Objects.requireNonNull;

import dev.segue.expressions.cast.Casts;
import dev.segue.expressions.cast.Coercion;
import dev.segue.expressions.kernel.Closure;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.FailurePolicy;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.HigherOrderKernel;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.SharedCollections;
import dev.segue.expressions.kernel.SharedValue;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Call;
import dev.segue.spi.expression.Expression.Variable;
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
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

    /** Compiles a lambda whose parameters have some types. */
    Closure closure(Expression.Lambda lambda, List<DataType> types);

    /** A stand-in for a collection that is a constant, or the same for a lambda's elements. */
    @Nullable SharedCollections shared(Expression written, KernelNode collection);
  }

  /** Computes one row's result as an object. */
  @FunctionalInterface
  public interface BoxedBody {
    @Nullable Object apply(KernelCall rows, int row);
  }

  /** Computes one row's result as it is stored. */
  @FunctionalInterface
  public interface ExactBody {
    long apply(KernelCall rows, int row);
  }

  public static final int ANY_NUMBER = Integer.MAX_VALUE;

  private final Compiler compiler;
  private final Call call;
  private final FailurePolicy onFailure;
  private final @Nullable KernelNode[] arguments;
  private final Predicate<String> usedFields;

  /** Arguments are compiled when they are first asked for, unless they are given. */
  public CallSite(
      Compiler compiler, Call call, FailurePolicy onFailure, @Nullable KernelNode[] arguments) {
    this(compiler, call, onFailure, arguments, field -> true);
  }

  private CallSite(
      Compiler compiler,
      Call call,
      FailurePolicy onFailure,
      @Nullable KernelNode[] arguments,
      Predicate<String> usedFields) {
    this.compiler = compiler;
    this.call = call;
    this.onFailure = onFailure;
    this.arguments = arguments;
    this.usedFields = usedFields;
  }

  /** The same call, of whose struct only some fields are read. */
  public CallSite usedFor(Predicate<String> fields) {
    return new CallSite(compiler, call, onFailure, arguments, fields);
  }

  /** Whether anything reads a field of the struct that the call gives. If not, it may be null. */
  public boolean isUsed(String field) {
    return usedFields.test(field);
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

  /** A part of an argument. */
  public KernelNode bind(Expression part) {
    return compiler.bind(part);
  }

  /** All the visible columns, as a struct. */
  public KernelNode wholeRow() {
    return compiler.bind(Volatility.WHOLE_ROW);
  }

  /** An optional argument, or its default. */
  public KernelNode argumentOr(int index, DataType wanted, Object otherwise) {
    return index < size() ? argument(index, wanted) : Constant.of(wanted, otherwise);
  }

  /** All arguments, which must be exactly one for each type. */
  public KernelNode[] arguments(DataType... wanted) {
    return arguments(wanted.length, wanted);
  }

  /** All arguments, of which those after the required ones may be missing. */
  public KernelNode[] arguments(int required, DataType... wanted) {
    takes(required, wanted.length);
    KernelNode[] cast = new KernelNode[size()];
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

  /** An argument that must be an array. */
  public KernelNode array(int index) {
    if (type(index) != Primitive.VOID && !(type(index) instanceof ArrayType)) {
      throw misfit(index, "an array");
    }
    return type(index) == Primitive.VOID
        ? Constant.of(new ArrayType(Primitive.VOID), null)
        : argument(index);
  }

  /** The type of the elements of an argument that must be an array. */
  public DataType elementType(int index) {
    return ((ArrayType) array(index).type()).element();
  }

  /** The type of an argument that must be a map. */
  public MapType mapType(int index) {
    if (type(index) instanceof MapType map) {
      return map;
    }
    throw misfit(index, "a map");
  }

  /** An argument that must be a lambda. It may leave out the parameters after the required ones. */
  public Closure lambda(int index, int required, DataType... types) {
    if (syntax(index) instanceof Expression.Lambda lambda
        && lambda.parameters().size() >= required
        && lambda.parameters().size() <= types.length) {
      return compiler.closure(lambda, List.of(types));
    }
    throw error(
        "argument "
            + (index + 1)
            + " of `"
            + name()
            + "` must be a lambda, such as `"
            + (required == 1
                ? "x"
                : "(" + String.join(", ", List.of("x", "y", "z").subList(0, required)) + ")")
            + " -> ...`");
  }

  /** The value of an argument that must be text, and a constant. */
  public String constantText(int index, String wanted) {
    if (constant(index, Primitive.STRING) instanceof String text) {
      return text;
    }
    throw misfit(index, wanted);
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

  /**
   * A stand-in for the first argument, in which the call looks a key up; null unless many rows have
   * that collection in common.
   */
  public @Nullable SharedCollections shared(KernelNode collection, KernelNode key) {
    return key instanceof Constant ? null : compiler.shared(syntax(0), collection);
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

  /** A {@link #partial} kernel by {@link KernelCall#eachValue}. */
  public KernelNode boxed(DataType type, BoxedBody body, KernelNode... inputs) {
    return partial(type, rows -> rows.eachValue(row -> body.apply(rows, row)), inputs);
  }

  /** A {@link #partial} kernel by {@link KernelCall#eachExact}. */
  public KernelNode exact(DataType type, ExactBody body, KernelNode... inputs) {
    return partial(type, rows -> rows.eachExact(row -> body.apply(rows, row)), inputs);
  }

  /** A kernel that deals with null inputs itself, and may fail. */
  public KernelNode inspecting(DataType type, FunctionKernel.Body body, KernelNode... inputs) {
    return operation(
            type, List.of(inputs), body, FunctionKernel.Nulls.INSPECT, FunctionKernel.Risk.MAY_FAIL)
        .folded();
  }

  /** A kernel whose body applies lambdas, and deals with null inputs itself. */
  public KernelNode higherOrder(
      DataType type, List<Closure> lambdas, FunctionKernel.Body body, KernelNode... inputs) {
    return new HigherOrderKernel(type, List.of(inputs), lambdas, body, onFailure);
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
