package dev.segue.expressions;

import dev.segue.expressions.cast.Casts;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.nested.NestedAccessors;
import dev.segue.expressions.kernel.Chain;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.FailurePolicy;
import dev.segue.expressions.kernel.InputColumn;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Placeholder;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Environment;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Expression.Alias;
import dev.segue.spi.expression.Expression.Call;
import dev.segue.spi.expression.Expression.Cast;
import dev.segue.spi.expression.Expression.ColumnReference;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.expression.Expression.Member;
import dev.segue.spi.expression.Expression.Star;
import dev.segue.spi.expression.Expression.Variable;
import dev.segue.spi.expression.Operators;
import dev.segue.spi.expression.Stars;
import dev.segue.spi.expression.UserFunction;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves an expression's names and types, and builds its kernels. */
final class Binder implements CallSite.Compiler {
  private final StructType visible;

  private final StructType input;
  private final Environment environment;
  private int nextFreeColumn;

  Binder(StructType visible, StructType hidden, Environment environment) {
    this.visible = visible;
    this.input = visible.plus(hidden.fields());
    this.environment = environment;
    nextFreeColumn = input.size();
  }

  @Override
  public Environment environment() {
    return environment;
  }

  @Override
  public @Nullable FunctionDefinition builtIn(String name) {
    return FunctionCatalog.find(name);
  }

  @Override
  public int freeColumn() {
    return nextFreeColumn++;
  }

  @Override
  public KernelNode bind(Expression expression) {
    if (expression instanceof Literal literal) {
      return constant(literal);
    } else if (expression instanceof ColumnReference column) {
      return column(column.name());

    } else if (expression instanceof Call call) {
      List<String> chain = Operators.ofChain(call);
      return chain.isEmpty() ? call(call) : chain(call, chain);
    } else if (expression instanceof Cast cast) {
      return cast(cast);
    } else if (expression instanceof Member member) {
      Call lookup =
          new Call(
              Operators.SUBSCRIPT, member.base(), new Literal(Primitive.STRING, member.name()));
      return NestedAccessors.member(
          new CallSite(
              this,
              lookup,
              new FailurePolicy(member, FailurePolicy.Outcome.ERROR),
              new KernelNode[2]),
          member.name());
    } else if (expression instanceof Variable variable) {
      return variable(variable);
    } else if (expression instanceof Alias alias) {
      return bind(alias.value());
    } else if (expression instanceof Expression.Over) {
      throw new SegueException(
          FailurePolicy.quote(expression)
              + " has an `over`, which belongs in a `withColumn` or a `select`, and not inside another. Give it a column there, and use that here.");
    }
    throw new SegueException(
        FailurePolicy.quote(expression)
            + (expression instanceof Star
                ? " stands for several columns, so it belongs in a `select`, or among a function's arguments"
                : " has a sort order, which belongs in an `orderBy`"));
  }

  /** The columns or fields that a star stands for. */
  List<Expression> expand(Star star) {
    Expression base = star.base();
    if (base == null) {
      return visible.names().stream().<Expression>map(ColumnReference::new).toList();
    }
    DataType type = bind(base).type();
    if (!(type instanceof StructType struct)) {
      throw new SegueException(
          FailurePolicy.quote(star)
              + " needs a struct, but "
              + FailurePolicy.quote(base)
              + " is "
              + type);
    }
    return struct.names().stream().<Expression>map(name -> new Member(base, name)).toList();
  }

  private static KernelNode constant(Literal literal) {
    return new Constant(
        Vectors.constant(literal.type(), literal.value(), 1), Constant.Kind.LITERAL);
  }

  private KernelNode column(String name) {
    if (input.find(name) < 0 && name.equalsIgnoreCase("current_timestamp")) {
      return call(new Call("current_timestamp"));
    }
    int index = input.indexOf(name);
    return new InputColumn(input.type(index), index);
  }

  private static KernelNode variable(Variable variable) {
    Literal value = variable.value();
    DataType type = variable.type();
    if (value != null) {
      return Casts.node(
          Constant.of(value.type(), value.value()),
          type == null ? value.type() : type,
          new FailurePolicy(variable, FailurePolicy.Outcome.ERROR));
    } else if (type == null) {
      throw new SegueException("there is no variable `$" + variable.name() + "` here");
    }
    return new Placeholder(type, variable.name());
  }

  private KernelNode cast(Cast cast) {
    KernelNode value = bind(cast.value());
    if (!Casts.canCast(value.type(), cast.type())) {
      throw new SegueException(
          "in "
              + FailurePolicy.quote(cast)
              + ", "
              + value.type()
              + " cannot be cast to "
              + cast.type());
    }
    if (value instanceof Constant constant) {
      value = new Constant(constant.single(), Constant.Kind.COMPUTED);
    }
    return Casts.node(
        value,
        cast.type(),
        new FailurePolicy(
            cast, cast.lenient() ? FailurePolicy.Outcome.NULL : FailurePolicy.Outcome.ERROR));
  }

  private KernelNode call(Call written) {
    Call call = Stars.expand(written, this::expand);
    KernelNode[] arguments = new KernelNode[call.arguments().size()];

    FailurePolicy onFailure =
        new FailurePolicy(
            written,
            call.name().startsWith("try_")
                ? FailurePolicy.Outcome.NULL
                : FailurePolicy.Outcome.ERROR);
    CallSite site = new CallSite(this, call, onFailure, arguments);
    FunctionDefinition definition = resolve(call.name());
    if ((call.distinct() || call.filter() != null) && !(definition instanceof AggregateFunction)) {
      throw site.error(
          "`distinct` and `filter` belong to aggregates, and `" + call.name() + "` is not one");
    }
    return definition.bind(site);
  }

  private FunctionDefinition resolve(String name) {
    for (UserFunction function : environment.functions()) {
      if (function.name().equalsIgnoreCase(name)) {
        return new UserFunctionDefinition(function);
      }
    }
    FunctionDefinition definition = FunctionCatalog.find(name);
    if (definition != null) {
      return definition;
    }
    List<String> known = new ArrayList<>(FunctionCatalog.names());
    environment.functions().forEach(function -> known.add(function.name()));
    throw Names.unknown("function", name, known);
  }

  private KernelNode chain(Call call, List<String> operators) {
    FailurePolicy onFailure = new FailurePolicy(call, FailurePolicy.Outcome.ERROR);
    List<KernelNode> steps = new ArrayList<>();
    List<Chain.Link> links = new ArrayList<>();
    KernelNode result = bind(call.arguments().get(0));
    for (int i = 0; i < operators.size(); i++) {
      if (!(result instanceof Constant)) {
        Chain.Link link = new Chain.Link(result.type());
        steps.add(result);
        links.add(link);
        result = link;
      }
      String operator = operators.get(i);
      Expression right = call.arguments().get(i + 1);
      KernelNode[] operands = {result, bind(right)};
      result =
          resolve(operator)
              .bind(new CallSite(this, new Call(operator, call, right), onFailure, operands));
    }
    steps.add(result);
    return links.isEmpty() ? result : new Chain(steps, links);
  }
}
