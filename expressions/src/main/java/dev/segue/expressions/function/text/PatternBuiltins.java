package dev.segue.expressions.function.text;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Matching by {@code like} patterns and by Java's regular expressions. */
public final class PatternBuiltins {

  private static final DataType STRING = Primitive.STRING;

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "like",
              "s [not] like pattern [escape c]",
              "`%` matches any text, and `_` one character. A backslash makes either plain.",
              "'stream' like 's_r%'",
              "true",
              call -> like(call.takes(2, 3), UnaryOperator.identity())),
          define(
              "ilike",
              "s [not] ilike pattern [escape c]",
              "The same, in any letter case.",
              "'Stream' ilike '%EAM'",
              "true",
              call -> like(call.takes(2, 3), text -> TextBuiltins.lowerCase(call, text))),
          define(
              "rlike regexp regexp_like",
              "s [not] rlike regex",
              "Whether it matches anywhere.",
              "'a12' rlike '\\\\d+'",
              "true",
              call ->
                  withRegex(
                      call.takes(2),
                      Primitive.BOOLEAN,
                      (rows, regex) ->
                          rows.eachBoolean(row -> regex.at(rows.bytes(1), row).find(rows, row)))),
          define(
              "split",
              "split(s, regex[, limit])",
              "The parts between matches, at most `limit` if that is positive.",
              "split('a,b,,c', ',')",
              "[a, b, , c]",
              call ->
                  withRegex(
                      call.takes(2, 3),
                      new ArrayType(STRING),
                      (rows, regex) ->
                          rows.eachArray(
                              (parts, row) ->
                                  regex
                                      .at(rows.bytes(1), row)
                                      .split(rows, row, (BytesBuilder) parts)),
                      call.argumentOr(2, Primitive.INT, -1))),
          define(
              "regexp_extract",
              "regexp_extract(s, regex[, group])",
              "A group of the first match, by default group 1; empty if there is none.",
              "regexp_extract('id=42', '=([0-9]+)')",
              "42",
              call ->
                  withRegex(
                      call.takes(2, 3),
                      STRING,
                      (rows, regex) ->
                          rows.eachText(
                              (row, out) -> regex.at(rows.bytes(1), row).extract(rows, row, out)),
                      call.argumentOr(2, Primitive.INT, 1))),
          define(
              "regexp_replace",
              "regexp_replace(s, regex, replacement[, position])",
              "Replaces each match. `$1` stands for a group.",
              "regexp_replace('2024-03', '(.+)-(.+)', '$2/$1')",
              "03/2024",
              call ->
                  withRegex(
                      call.takes(3, 4),
                      STRING,
                      (rows, regex) ->
                          rows.eachText(
                              (row, out) -> regex.at(rows.bytes(1), row).replace(rows, row, out)),
                      call.argument(2, STRING),
                      call.argumentOr(3, Primitive.INT, 1))));

  private PatternBuiltins() {}

  private static KernelNode like(CallSite call, UnaryOperator<KernelNode> normalize) {
    String escape = call.size() == 3 ? String.valueOf(call.constant(2, STRING)) : "\\";
    if (escape.length() != 1) {
      throw call.error("the escape must be one character");
    }
    KernelNode text = normalize.apply(call.argument(0, STRING));
    KernelNode pattern = normalize.apply(call.argument(1, STRING));
    CompiledArgument<LikePattern> compiled =
        new CompiledArgument<>(call, pattern, source -> new LikePattern(source, escape.charAt(0)));
    FunctionKernel.Body body =
        rows ->
            rows.eachBoolean(row -> compiled.at(rows.bytes(1), row).matches(rows.bytes(0), row));
    return pattern instanceof Constant
        ? call.total(Primitive.BOOLEAN, body, text, pattern)
        : call.partial(Primitive.BOOLEAN, body, text, pattern);
  }

  private static KernelNode withRegex(
      CallSite call,
      DataType type,
      BiFunction<KernelCall, CompiledArgument<Regex>, Vector> body,
      KernelNode... more) {
    List<KernelNode> inputs =
        new ArrayList<>(List.of(call.argument(0, STRING), call.argument(1, STRING)));
    inputs.addAll(List.of(more));
    CompiledArgument<Regex> regex = new CompiledArgument<>(call, inputs.get(1), Regex::new);
    return call.partial(type, rows -> body.apply(rows, regex), inputs.toArray(new KernelNode[0]));
  }
}
