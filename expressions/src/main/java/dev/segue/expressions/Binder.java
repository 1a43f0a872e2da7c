package dev.segue.expressions;

import dev.segue.expressions.accumulator.AggregateFunction;
import dev.segue.expressions.cast.Casts;
import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.Generator;
import dev.segue.expressions.function.nested.NestedAccessors;
import dev.segue.expressions.kernel.Chain;
import dev.segue.expressions.kernel.Closure;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.FailurePolicy;
import dev.segue.expressions.kernel.InputColumn;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.LambdaScope;
import dev.segue.expressions.kernel.Placeholder;
import dev.segue.expressions.kernel.SharedCollections;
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
import dev.segue.spi.expression.Volatility;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Resolves an expression's names and types, and builds its kernels. */
final class Binder implements CallSite.Compiler {
  private final StructType visible;

  private final StructType input;
  private final Environment environment;
  private int nextFreeColumn;

  /** The parameters of the lambdas around the expression being bound, in lower case. */
  private Map<String, KernelNode> parameters = Map.of();

  /** The innermost of those lambdas. */
  private @Nullable Enclosing enclosing;

  private record Enclosing(
      Expression.Lambda lambda, LambdaScope scope, @Nullable Enclosing outer) {}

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

  /** An aggregate, a window function or a subquery is computed apart from a lambda around it. */
  private KernelNode parameter(String name) {
    KernelNode value = parameters.get(name.toLowerCase(Locale.ROOT));
    if (value == null) {
      throw new SegueException(
          "`"
              + name
              + "` is a lambda's parameter, which an aggregate, a window function or a subquery inside the lambda cannot use. If you mean a column, give the parameter another name.");
    }
    return value;
  }

  @Override
  public KernelNode bind(Expression expression) {
    Enclosing inner = enclosing;
    if (inner == null || !isSameForAllElements(expression, inner)) {
      return bindNode(expression);
    }
    enclosing = inner.outer();
    try {
      KernelNode value = bind(expression);
      // A nested value stays in the body, which then repeats only so many of them at once.
      boolean stays =
          value instanceof InputColumn || value.type().isNested() || !value.readsColumns();
      return stays ? value : inner.scope().share(value);
    } finally {
      enclosing = inner;
    }
  }

  @Override
  public @Nullable SharedCollections shared(Expression written, KernelNode collection) {
    if (collection instanceof Constant constant) {
      return new SharedCollections(constant);
    }
    return enclosing != null
            && isSameForAllElements(written, enclosing)
            && collection.readsColumns()
        ? new SharedCollections(enclosing.scope().share(collection))
        : null;
  }

  /** A user's function may give another value at each call, as a random one does. */
  private boolean isSameForAllElements(Expression expression, Enclosing inner) {
    if (expression instanceof Expression.Parameter parameter) {
      return inner.lambda().parameters().stream().noneMatch(parameter.name()::equalsIgnoreCase);
    } else if (expression instanceof Call call
        && (Volatility.isRandom(new Call(call.name()))
            || environment.functions().stream()
                .anyMatch(function -> function.name().equalsIgnoreCase(call.name())))) {
      return false;
    }
    for (Expression child : expression.children()) {
      if (!isSameForAllElements(child, inner)) {
        return false;
      }
    }
    return true;
  }

  private KernelNode bindNode(Expression expression) {
    if (expression instanceof Literal literal) {
      return constant(literal);
    } else if (expression instanceof ColumnReference column) {
      return column(column.name());

    } else if (expression instanceof Expression.Parameter parameter) {
      return parameter(parameter.name());
    } else if (expression instanceof Expression.Lambda) {
      throw new SegueException(
          FailurePolicy.quote(expression)
              + " is a lambda, which belongs in a function such as `transform` or `filter`");
    } else if (expression instanceof Call call) {
      List<String> chain = Operators.ofChain(call);
      return chain.isEmpty() ? call(call) : chain(call, chain);
    } else if (expression instanceof Cast cast) {
      return cast(cast);
    } else if (expression instanceof Member member) {
      Call lookup =
          new Call(
              Operators.SUBSCRIPT, member.base(), new Literal(Primitive.STRING, member.name()));
      @Nullable KernelNode[] operands = {
        bind(member.base(), member.name()::equalsIgnoreCase), null
      };
      return NestedAccessors.member(
          new CallSite(
              this, lookup, new FailurePolicy(member, FailurePolicy.Outcome.ERROR), operands),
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
                : " has a sort order, which belongs in an `orderBy`, or in the `within group` of an aggregate that takes one"));
  }

  @Override
  public Closure closure(Expression.Lambda lambda, List<DataType> types) {
    Map<String, KernelNode> own = new HashMap<>();
    int[] columns = new int[lambda.parameters().size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = freeColumn();
      if (own.put(
              lambda.parameters().get(i).toLowerCase(Locale.ROOT),
              new InputColumn(types.get(i), columns[i]))
          != null) {
        throw new SegueException(
            "the parameters of " + FailurePolicy.quote(lambda) + " must differ");
      }
    }
    Map<String, KernelNode> outer = parameters;
    outer.forEach(own::putIfAbsent);
    parameters = own;
    Enclosing inner = new Enclosing(lambda, new LambdaScope(freeColumn()), enclosing);
    enclosing = inner;
    try {
      return new Closure(columns, inner.scope(), bind(lambda.body()));
    } finally {
      enclosing = inner.outer();
      parameters = outer;
    }
  }

  /** Binds an expression of whose struct, if it gives one, only some fields are read. */
  KernelNode bind(Expression expression, Predicate<String> usedFields) {
    return expression instanceof Call call && Operators.ofChain(call).isEmpty()
        ? call(call, usedFields)
        : bind(expression);
  }

  /** The kernel of a generator's call, which gives each row's new rows as an array of structs. */
  KernelNode generate(Call call, Generator generator) {
    return generator.rows().apply(site(call));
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
    if (Volatility.namesClock(name) && input.find(name) < 0) {
      return call(new Call(name.toLowerCase(Locale.ROOT)));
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
    return call(written, field -> true);
  }

  private KernelNode call(Call written, Predicate<String> usedFields) {
    FunctionDefinition definition = resolve(written.name());
    CallSite site = site(written);
    if ((written.distinct() || written.filter() != null)
        && !(definition instanceof AggregateFunction)) {
      throw site.error(
          "`distinct` and `filter` belong to aggregates, and `" + written.name() + "` is not one");
    }
    return definition.bind(site.usedFor(usedFields));
  }

  private CallSite site(Call written) {
    Call call = Stars.expand(written, this::expand);
    FailurePolicy onFailure =
        new FailurePolicy(
            written,
            call.name().startsWith("try_")
                ? FailurePolicy.Outcome.NULL
                : FailurePolicy.Outcome.ERROR);
    return new CallSite(this, call, onFailure, new KernelNode[call.arguments().size()]);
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
    throw new SegueException(
        "there is no function `"
            + name
            + "`."
            + Names.misspelt(name, known).map(near -> " Did you mean `" + near + "`?").orElse(""));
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
