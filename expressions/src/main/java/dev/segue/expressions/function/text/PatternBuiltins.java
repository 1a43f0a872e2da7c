package dev.segue.expressions.function.text;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.FunctionKernel;
import dev.segue.expressions.kernel.Junction;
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
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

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
                  call -> like(call.takes(2, 3), UnaryOperator.identity()))
              .inJava("Column s, Object pattern; Column s, Object pattern, Object escape"),
          define(
                  "ilike",
                  "s [not] ilike pattern [escape c]",
                  "The same, in any letter case.",
                  "'Stream' ilike '%EAM'",
                  "true",
                  call -> like(call.takes(2, 3), lowerCase(call)))
              .inJava("Column s, Object pattern; Column s, Object pattern, Object escape"),
          define(
              "like_any",
              "s [not] like any (pattern, ...)",
              "Whether it is like any of them.",
              "'stream' like any ('x%', '%m')",
              "true",
              call -> likeEach(call, UnaryOperator.identity(), Junction::or)),
          define(
              "ilike_any",
              "s [not] ilike any (pattern, ...)",
              "The same, in any letter case.",
              "'stream' ilike any ('X%', '%M')",
              "true",
              call -> likeEach(call, lowerCase(call), Junction::or)),
          define(
              "like_all",
              "s [not] like all (pattern, ...)",
              "Whether it is like all of them.",
              "'stream' like all ('s%', '%m')",
              "true",
              call -> likeEach(call, UnaryOperator.identity(), Junction::and)),
          define(
              "ilike_all",
              "s [not] ilike all (pattern, ...)",
              "The same, in any letter case.",
              "'stream' ilike all ('S%', '%m')",
              "true",
              call -> likeEach(call, lowerCase(call), Junction::and)),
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
                              rows.eachBoolean(
                                  row -> regex.at(rows.bytes(1), row).find(rows, row))))
              .inJava("Column s, Object regex"),
          define(
              "split",
              "split(s, regex[, limit])",
              "The parts between matches, at most `limit` if that is positive.",
              "split('a,b,,c', ',')",
              "[a, b, , c]",
              call ->
                  split(
                      call,
                      call.takes(2, 3).argument(0, STRING),
                      call.argument(1, STRING),
                      call.argumentOr(2, Primitive.INT, -1))),
          define(
              "regexp_count",
              "regexp_count(s, regex)",
              "The number of matches.",
              "regexp_count('a1b22', '[0-9]+')",
              "2",
              call ->
                  withRegex(
                      call.takes(2),
                      Primitive.INT,
                      (rows, regex) ->
                          rows.eachLong(row -> regex.at(rows.bytes(1), row).count(rows, row)))),
          define(
              "regexp_instr",
              "regexp_instr(s, regex[, group])",
              "The position of the first match, or 0. As in Spark, the group has no effect.",
              "regexp_instr('a1b22', '[0-9]{2}')",
              "4",
              call ->
                  withRegex(
                      call.takes(2, 3),
                      Primitive.INT,
                      (rows, regex) ->
                          rows.eachLong(row -> regex.at(rows.bytes(1), row).position(rows, row)),
                      call.argumentOr(2, Primitive.INT, 0))),
          define(
              "regexp_substr",
              "regexp_substr(s, regex)",
              "The first match, or null.",
              "regexp_substr('a1b22', '[0-9]{2}')",
              "22",
              call ->
                  withRegex(
                      call.takes(2),
                      STRING,
                      (rows, regex) ->
                          rows.eachText(
                              (row, out) ->
                                  regex.at(rows.bytes(1), row).firstMatch(rows, row, out)))),
          define(
              "regexp_extract_all",
              "regexp_extract_all(s, regex[, group])",
              "A group of each match, by default group 1.",
              "regexp_extract_all('a1b22', '([0-9]+)')",
              "[1, 22]",
              call ->
                  withRegex(
                      call.takes(2, 3),
                      new ArrayType(STRING),
                      (rows, regex) ->
                          rows.eachArray(
                              (groups, row) ->
                                  regex
                                      .at(rows.bytes(1), row)
                                      .extractAll(rows, row, (BytesBuilder) groups)),
                      call.argumentOr(2, Primitive.INT, 1))),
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

  /** Splits text into all of its parts. */
  public static KernelNode split(CallSite call, KernelNode text, KernelNode pattern) {
    return split(call, text, pattern, Constant.of(Primitive.INT, -1));
  }

  private static KernelNode split(
      CallSite call, KernelNode text, KernelNode pattern, KernelNode limit) {
    CompiledArgument<Regex> regex = new CompiledArgument<>(call, pattern, Regex::new);
    return call.partial(
        new ArrayType(STRING),
        rows ->
            rows.eachArray(
                (parts, row) ->
                    regex
                        .at(rows.bytes(1), row)
                        .split(
                            rows,
                            row,
                            rows.bytes(0),
                            row,
                            rows.longs(2)[row],
                            (BytesBuilder) parts)),
        text,
        pattern,
        limit);
  }

  private static UnaryOperator<KernelNode> lowerCase(CallSite call) {
    return text -> TextBuiltins.lowerCase(call, text);
  }

  private static KernelNode likeEach(
      CallSite call,
      UnaryOperator<KernelNode> normalize,
      Function<List<KernelNode>, KernelNode> junction) {
    return call.sharing(
        normalize.apply(call.takes(2, CallSite.ANY_NUMBER).argument(0, STRING)),
        text ->
            junction.apply(
                IntStream.range(1, call.size())
                    .mapToObj(
                        i -> like(call, text, normalize.apply(call.argument(i, STRING)), '\\'))
                    .toList()));
  }

  private static KernelNode like(CallSite call, UnaryOperator<KernelNode> normalize) {
    String escape = call.size() == 3 ? String.valueOf(call.constant(2, STRING)) : "\\";
    if (escape.length() != 1) {
      throw call.error("the escape must be one character");
    }
    return like(
        call,
        normalize.apply(call.argument(0, STRING)),
        normalize.apply(call.argument(1, STRING)),
        escape.charAt(0));
  }

  private static KernelNode like(CallSite call, KernelNode text, KernelNode pattern, char escape) {
    CompiledArgument<LikePattern> compiled =
        new CompiledArgument<>(call, pattern, source -> new LikePattern(source, escape));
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
