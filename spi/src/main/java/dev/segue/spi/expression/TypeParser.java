package dev.segue.spi.expression;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads types and schemas in Spark's DDL. */
public final class TypeParser {
  private static final List<String> NAMES =
      List.of(
          "boolean",
          "tinyint",
          "smallint",
          "int",
          "bigint",
          "float",
          "double",
          "decimal",
          "string",
          "binary",
          "date",
          "timestamp",
          "timestamp_ntz",
          "interval",
          "array",
          "map",
          "struct");
  private static final int DEFAULT_PRECISION = 10;

  private final Tokens tokens;

  TypeParser(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Reads one type, such as {@code array<decimal(10,2)>}. */
  public static DataType parseType(String text) {
    Tokens tokens = new Tokens("type", text);
    DataType type = new TypeParser(tokens).type();
    tokens.expectEnd();
    return type;
  }

  /** Reads columns, such as {@code id string, ts timestamp}, or a struct type. */
  public static StructType parseSchema(String text) {
    Tokens tokens = new Tokens("schema", text);
    if (tokens.atEnd()) {
      return StructType.EMPTY;
    }
    TypeParser parser = new TypeParser(tokens);
    boolean struct =
        tokens.peek().is("struct") && (tokens.peek(1).is("<") || tokens.peek(1).is("<>"));
    StructType schema = struct ? (StructType) parser.type() : parser.fields();
    if (!tokens.atEnd()) {
      throw tokens.expected("a comma or the end");
    }
    return schema;
  }

  DataType type() {
    if (tokens.peek().kind() != Token.Kind.WORD) {
      throw tokens.expected("a type");
    }
    Token name = tokens.next();
    return switch (name.lowerCase()) {
      case "void" -> Primitive.VOID;
      case "boolean", "bool" -> Primitive.BOOLEAN;
      case "tinyint", "byte" -> Primitive.TINYINT;
      case "smallint", "short" -> Primitive.SMALLINT;
      case "int", "integer" -> Primitive.INT;
      case "bigint", "long" -> Primitive.BIGINT;
      case "float", "real" -> Primitive.FLOAT;
      case "double" -> Primitive.DOUBLE;
      case "string" -> Primitive.STRING;
      case "varchar", "char", "character" -> boundedString();
      case "binary" -> Primitive.BINARY;
      case "date" -> Primitive.DATE;
      case "timestamp", "timestamp_ltz" -> Primitive.TIMESTAMP;
      case "timestamp_ntz" -> Primitive.TIMESTAMP_NTZ;
      case "interval" -> interval(name);
      case "decimal", "dec", "numeric" -> decimal(name);
      case "array", "map", "struct" -> nested(name);
      default -> throw tokens.error(name, Names.unknown("type", name.text(), NAMES).detail());
    };
  }

  private DataType interval(Token name) {
    IntervalType.Unit start = unit();
    if (start == null) {
      return IntervalType.DAY_TO_SECOND;
    }
    IntervalType.Unit end = tokens.accept("to") ? unit() : start;
    if (end == null) {
      throw tokens.expected("a field, such as `second`");
    }
    try {
      return new IntervalType(start, end);
    } catch (SegueException e) {
      throw tokens.error(name, e.detail());
    }
  }

  /** Passes over an interval's field, if one comes next. */
  private IntervalType.@Nullable Unit unit() {
    IntervalType.Unit unit =
        tokens.peek().kind() == Token.Kind.WORD
            ? IntervalType.Unit.named(tokens.peek().text())
            : null;
    if (unit != null) {
      tokens.next();
    }
    return unit;
  }

  private DataType boundedString() {
    if (tokens.accept("(")) {
      size();
      tokens.expect(")");
    }
    return Primitive.STRING;
  }

  private DataType decimal(Token name) {
    if (!tokens.accept("(")) {
      return new DecimalType(DEFAULT_PRECISION, 0);
    }
    int precision = size();
    int scale = tokens.accept(",") ? size() : 0;
    tokens.expect(")");
    try {
      return new DecimalType(precision, scale);
    } catch (SegueException e) {
      throw tokens.error(name, e.detail());
    }
  }

  private int size() {
    if (tokens.peek().kind() != Token.Kind.NUMBER || !tokens.peek().text().matches("[0-9]{1,9}")) {
      throw tokens.expected("a size");
    }
    return Integer.parseInt(tokens.next().text());
  }

  private DataType nested(Token name) {
    if (name.is("struct") && (tokens.accept("<>") || tokens.accept("<", ">"))) {
      return StructType.EMPTY;
    }
    tokens.descend();
    tokens.expect("<");
    DataType type;
    if (name.is("array")) {
      type = new ArrayType(type());
    } else if (name.is("map")) {
      DataType key = type();
      tokens.expect(",");
      type = new MapType(key, type());
    } else {
      type = fields();
    }
    tokens.expectClosingAngle();
    tokens.ascend();
    return type;
  }

  private StructType fields() {
    List<Field> fields = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    do {
      Token start = tokens.peek();
      String name = tokens.name("a column's name");
      if (!seen.add(start.lowerCase())) {
        throw tokens.error(start, "the name `" + name + "` is a duplicate: it appears twice");
      }
      tokens.accept(":");
      fields.add(new Field(name, type()));
      tokens.accept("not", "null");
      if (tokens.peek(1).kind() == Token.Kind.STRING && tokens.accept("comment")) {
        tokens.next();
      }
    } while (tokens.accept(","));
    return new StructType(fields);
  }
}
