package dev.segue.expressions;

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

/** Resolves an expression's names and types, and builds its kernels. */
final class Binder {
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

  Environment environment() {
    return environment;
  }

  /** A column number beyond the input's, for a {@link Shared} value. */
  int freeColumn() {
    return nextFreeColumn++;
  }

  Node bind(Expression expression) {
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
      return Extraction.member(
          new CallSite(this, lookup, new Blame(member, Blame.Outcome.ERROR), new Node[2]),
          member.name());
    } else if (expression instanceof Variable variable) {
      return variable(variable);
    } else if (expression instanceof Alias alias) {
      return bind(alias.value());
    }
    throw new SegueException(
        Blame.quote(expression)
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
          Blame.quote(star) + " needs a struct, but " + Blame.quote(base) + " is " + type);
    }
    return struct.names().stream().<Expression>map(name -> new Member(base, name)).toList();
  }

  private static Node constant(Literal literal) {
    return new Constant(
        Vectors.constant(literal.type(), literal.value(), 1), Constant.Kind.LITERAL);
  }

  private Node column(String name) {
    if (input.find(name) < 0 && name.equalsIgnoreCase("current_timestamp")) {
      return call(new Call("current_timestamp"));
    }
    int index = input.indexOf(name);
    return new InputColumn(input.type(index), index);
  }

  private static Node variable(Variable variable) {
    Literal value = variable.value();
    DataType type = variable.type();
    if (value != null) {
      return Casts.node(
          Constant.of(value.type(), value.value()),
          type == null ? value.type() : type,
          new Blame(variable, Blame.Outcome.ERROR));
    } else if (type == null) {
      throw new SegueException("there is no variable `$" + variable.name() + "` here");
    }
    return new Placeholder(type, variable.name());
  }

  private Node cast(Cast cast) {
    Node value = bind(cast.value());
    if (!Casts.canCast(value.type(), cast.type())) {
      throw new SegueException(
          "in " + Blame.quote(cast) + ", " + value.type() + " cannot be cast to " + cast.type());
    }
    if (value instanceof Constant constant) {
      value = new Constant(constant.single(), Constant.Kind.COMPUTED);
    }
    return Casts.node(
        value,
        cast.type(),
        new Blame(cast, cast.lenient() ? Blame.Outcome.NULL : Blame.Outcome.ERROR));
  }

  private Node call(Call written) {
    Call call = Stars.expand(written, this::expand);
    Node[] arguments = new Node[call.arguments().size()];

    Blame blame =
        new Blame(
            written, call.name().startsWith("try_") ? Blame.Outcome.NULL : Blame.Outcome.ERROR);
    CallSite site = new CallSite(this, call, blame, arguments);
    Definition definition = resolve(call.name());
    if ((call.distinct() || call.filter() != null) && !(definition instanceof AggregateFunction)) {
      throw site.error(
          "`distinct` and `filter` belong to aggregates, and `" + call.name() + "` is not one");
    }
    return definition.bind(site);
  }

  private Definition resolve(String name) {
    for (UserFunction function : environment.functions()) {
      if (function.name().equalsIgnoreCase(name)) {
        return new UserDefinition(function);
      }
    }
    Definition definition = FunctionCatalog.find(name);
    if (definition != null) {
      return definition;
    }
    List<String> known = new ArrayList<>(FunctionCatalog.names());
    environment.functions().forEach(function -> known.add(function.name()));
    throw Names.unknown("function", name, known);
  }

  private Node chain(Call call, List<String> operators) {
    Blame blame = new Blame(call, Blame.Outcome.ERROR);
    List<Node> steps = new ArrayList<>();
    List<Chain.Link> links = new ArrayList<>();
    Node result = bind(call.arguments().get(0));
    for (int i = 0; i < operators.size(); i++) {
      if (!(result instanceof Constant)) {
        Chain.Link link = new Chain.Link(result.type());
        steps.add(result);
        links.add(link);
        result = link;
      }
      String operator = operators.get(i);
      Expression right = call.arguments().get(i + 1);
      Node[] operands = {result, bind(right)};
      result =
          resolve(operator)
              .bind(new CallSite(this, new Call(operator, call, right), blame, operands));
    }
    steps.add(result);
    return links.isEmpty() ? result : new Chain(steps, links);
  }
}
