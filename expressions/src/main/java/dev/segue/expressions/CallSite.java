package dev.segue.expressions;

import static java.util.Objects.requireNonNull;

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
final class CallSite {
  static final int ANY_NUMBER = Integer.MAX_VALUE;

  private final Binder binder;
  private final Call call;
  private final Blame blame;
  private final @Nullable Node[] arguments;

  /** Arguments are compiled when they are first asked for, unless they are given. */
  CallSite(Binder binder, Call call, Blame blame, @Nullable Node[] arguments) {
    this.binder = binder;
    this.call = call;
    this.blame = blame;
    this.arguments = arguments;
  }

  String name() {
    return call.name();
  }

  int size() {
    return arguments.length;
  }

  Environment environment() {
    return binder.environment();
  }

  Expression syntax(int index) {
    return call.arguments().get(index);
  }

  /** Checks the number of arguments. */
  CallSite takes(int least, int most) {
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
    Definition definition = FunctionCatalog.find(name());
    throw definition == null
        ? error
        : error.withNote("Write " + definition.description().signature() + ".");
  }

  CallSite takes(int count) {
    return takes(count, count);
  }

  Node argument(int index) {
    Node argument = arguments[index];
    if (argument == null) {
      argument = binder.bind(syntax(index));
      arguments[index] = argument;
    }
    return argument;
  }

  /** An argument, cast to the type that the function wants. */
  Node argument(int index, DataType wanted) {
    DataType found = type(index);
    if (!Coercion.isImplicit(found, wanted)) {
      throw misfit(index, wanted.toString());
    }
    return cast(argument(index), wanted);
  }

  /** An optional argument, or its default. */
  Node argumentOr(int index, DataType wanted, Object otherwise) {
    return index < size() ? argument(index, wanted) : Constant.of(wanted, otherwise);
  }

  /** All arguments, which must be exactly one for each type. */
  Node[] arguments(DataType... wanted) {
    takes(wanted.length);
    Node[] cast = new Node[wanted.length];
    Arrays.setAll(cast, i -> argument(i, wanted[i]));
    return cast;
  }

  List<Node> arguments() {
    List<Node> all = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      all.add(argument(i));
    }
    return all;
  }

  DataType type(int index) {
    return argument(index).type();
  }

  /** The value of an argument on which the result's type depends. */
  @Nullable Object constant(int index, DataType wanted) {
    for (Variable variable : syntax(index).find(Variable.class)) {
      if (variable.value() == null) {
        throw error(
            "binding `$"
                + variable.name()
                + "` would change the columns, since the result's type depends on its value. Use a constant or a param.");
      }
    }
    Node argument = argument(index, wanted);
    if (argument.readsColumns()) {
      throw error("argument " + (index + 1) + " of `" + name() + "` must be a constant");
    }
    return argument.evaluate(Node.ONE_ROW).value(0);
  }

  Node cast(Node value, DataType type) {
    return Casts.node(value, type, blame);
  }

  /** Values cast to their common type. */
  List<Node> unify(List<Node> values) {
    DataType common = Primitive.VOID;
    for (Node value : values) {
      common = common(common, value.type());
    }
    List<Node> cast = new ArrayList<>();
    for (Node value : values) {
      cast.add(cast(value, common));
    }
    return cast;
  }

  DataType common(DataType a, DataType b) {
    return Coercion.common(a, b)
        .orElseThrow(() -> error(a + " and " + b + " have no common type. Cast one to the other."));
  }

  /** Builds a kernel that uses a value more than once. */
  Node sharing(Node value, UnaryOperator<Node> body) {
    return Shared.of(value, binder.freeColumn(), body);
  }

  /** A kernel that gives null for any null input, and may fail. */
  Node partial(DataType type, Operation.Body body, Node... inputs) {
    return operation(
            type, List.of(inputs), body, Operation.Nulls.PROPAGATE, Operation.Risk.MAY_FAIL)
        .folded();
  }

  /** A kernel that gives null for any null input, and never fails. */
  Node total(DataType type, Operation.Body body, Node... inputs) {
    return operation(type, List.of(inputs), body, Operation.Nulls.PROPAGATE, Operation.Risk.NONE)
        .folded();
  }

  /** A kernel that deals with null inputs itself, and never fails. */
  Node nullAware(DataType type, Operation.Body body, List<Node> inputs) {
    return operation(type, inputs, body, Operation.Nulls.INSPECT, Operation.Risk.NONE).folded();
  }

  /** A kernel that is never computed ahead of its rows. */
  Node operation(
      DataType type,
      List<Node> inputs,
      Operation.Body body,
      Operation.Nulls nulls,
      Operation.Risk risk) {
    return new Operation(type, inputs, body, nulls, risk, blame);
  }

  SegueException misfit(int index, String wanted) {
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

  SegueException error(String problem) {
    return new SegueException(
        "in " + Blame.quote(requireNonNull(blame.expression())) + ", " + problem);
  }
}
