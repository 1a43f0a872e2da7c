package dev.segue.planner.sql;

import dev.segue.expressions.FunctionCatalog;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.Operators;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import org.jspecify.annotations.Nullable;

/** One spelling for the expressions over some columns that differ only in how they are written. */
record CanonicalForm(StructType columns) {
  Expression of(Expression value) {
    return value.transform(this::respelled);
  }

  private Expression respelled(Expression node) {
    if (node instanceof Expression.Member member) {
      return field(member.base(), member.name(), node);
    }
    if (!(node instanceof Expression.Call call) || call.distinct() || call.filter() != null) {
      return node;
    }
    if (call.name().equals(Operators.SUBSCRIPT)
        && call.arguments().size() == 2
        && call.arguments().get(1) instanceof Expression.Literal literal
        && literal.value() instanceof String name) {
      return field(call.arguments().get(0), name, node);
    }
    DataType type = FunctionCatalog.castBy(call.name()).orElse(null);
    return type != null && call.arguments().size() == 1
        ? new Expression.Cast(call.arguments().get(0), type, false)
        : new Expression.Call(
            FunctionCatalog.mainNameOf(call.name()), call.arguments(), false, null);
  }

  /** A struct's field matches in any letter case, but a map's key does not. */
  private Expression field(Expression base, String name, Expression orElse) {
    return typeOf(base) instanceof StructType fields && fields.find(name) >= 0
        ? new Expression.Member(base, fields.name(fields.find(name)))
        : orElse;
  }

  /** The type of a column or of a field within it; null for anything else. */
  private @Nullable DataType typeOf(Expression path) {
    if (path instanceof Expression.ColumnReference column) {
      return typeIn(columns, column.name());
    }
    return path instanceof Expression.Member member
            && typeOf(member.base()) instanceof StructType fields
        ? typeIn(fields, member.name())
        : null;
  }

  private static @Nullable DataType typeIn(StructType fields, String name) {
    int index = fields.find(name);
    return index < 0 ? null : fields.type(index);
  }
}
