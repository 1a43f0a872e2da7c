package dev.segue.expressions.function.text;

import static dev.segue.expressions.function.FunctionDefinition.define;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.CompiledArgument;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.Constant;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions that make one string of another. */
public final class EditingBuiltins {
  private static final DataType STRING = Primitive.STRING;
  private static final DataType INT = Primitive.INT;

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "btrim",
              "btrim(s[, characters])",
              "As `trim`, with the characters last.",
              "btrim('xxaxx', 'x')",
              "a",
              call ->
                  TextBuiltins.trimBoth(
                      call, call.takes(1, 2).argument(0, STRING), call.argumentOr(1, STRING, " "))),
          define(
              "initcap",
              "initcap(s)",
              "In lower case, with a capital at the start and after each space.",
              "initcap('ÉCOLE du soir')",
              "École Du Soir",
              call ->
                  call.boxed(
                      STRING,
                      (rows, row) -> capitalize(rows.string(0, row)),
                      call.arguments(STRING))),
          define(
              "repeat",
              "repeat(s, count)",
              "The string that many times.",
              "repeat('ab', 3)",
              "ababab",
              call -> call.partial(STRING, EditingBuiltins::repeat, call.arguments(STRING, INT))),
          define(
              "space",
              "space(count)",
              "That many spaces.",
              "length(space(3))",
              "3",
              call ->
                  call.partial(
                      STRING,
                      EditingBuiltins::repeat,
                      Constant.of(STRING, " "),
                      call.takes(1).argument(0, INT))),
          define(
              "substring_index",
              "substring_index(s, delimiter, n)",
              "What stands before the nth delimiter; if `n` is negative, what follows it, counted from the end.",
              "substring_index('a.b.c', '.', 2)",
              "a.b",
              call ->
                  call.total(
                      STRING, Substrings::upToDelimiter, call.arguments(STRING, STRING, INT))),
          define(
              "overlay",
              "overlay(s, replacement, position[, length]), overlay(s placing replacement from position [for length])",
              "Replaces a piece, by default one as long as the replacement.",
              "overlay('stream' placing 'E' from 4)",
              "strEam",
              EditingBuiltins::overlay),
          define(
              "translate",
              "translate(s, from, to)",
              "Replaces each character of `from` with the one at its place in `to`, or removes it.",
              "translate('a-b_c', '-_', '+')",
              "a+bc",
              EditingBuiltins::translate),
          define(
              "mask",
              "mask(s[, upper[, lower[, digit[, other]]]])",
              "Replaces characters by their kind, by default with `X`, `x` and `n`. A null keeps its kind as it is.",
              "mask('Ab-12')",
              "Xx-nn",
              EditingBuiltins::mask),
          define(
              "quote",
              "quote(s)",
              "In single quotes, with a backslash before each that it has.",
              "quote('a')",
              "'a'",
              call ->
                  call.boxed(
                      STRING,
                      (rows, row) -> "'" + rows.string(0, row).replace("'", "\\'") + "'",
                      call.arguments(STRING))),
          define(
              "elt",
              "elt(n, a, ...)",
              "The nth of some strings, from 1.",
              "elt(2, 'a', 'b')",
              "b",
              EditingBuiltins::nth),
          define(
              "chr char",
              "chr(n)",
              "The character with the code `n` modulo 256; empty if `n` is negative.",
              "chr(65)",
              "A",
              call ->
                  call.boxed(
                      STRING,
                      (rows, row) ->
                          rows.longs(0)[row] < 0
                              ? ""
                              : Character.toString(rows.integer(0, row) & 0xff),
                      call.arguments(Primitive.BIGINT))),
          define(
              "sentences",
              "sentences(s[, language[, country]])",
              "The words of each sentence.",
              "sentences('Go on. Stop!')",
              "[[Go, on], [Stop]]",
              call ->
                  call.inspecting(
                      new ArrayType(new ArrayType(STRING)),
                      rows -> rows.propagateNulls(0).eachValue(row -> sentences(rows, row)),
                      call.takes(1, 3).argument(0, STRING),
                      call.argumentOr(1, STRING, "en"),
                      call.argumentOr(2, STRING, ""))));

  private EditingBuiltins() {}

  private static String capitalize(String text) {
    StringBuilder result = new StringBuilder();
    text.toLowerCase(Locale.ROOT)
        .codePoints()
        .forEach(
            c ->
                result.appendCodePoint(
                    result.isEmpty() || result.charAt(result.length() - 1) == ' '
                        ? Character.toTitleCase(c)
                        : c));
    return result.toString();
  }

  private static Vector repeat(KernelCall rows) {
    BytesVector text = rows.bytes(0);
    return rows.eachText(
        (row, out) -> {
          int count = text.length(row) == 0 ? 0 : rows.integer(1, row);
          rows.reserve(row, count, text.length(row));
          for (int i = 0; i < count; i++) {
            Utf8Ranges.write(text, row, out);
          }
        });
  }

  private static KernelNode overlay(CallSite call) {
    DataType type = call.takes(3, 4).type(0) == Primitive.BINARY ? Primitive.BINARY : STRING;
    return call.total(
        type,
        Substrings::overlay,
        call.argument(0, type),
        call.argument(1, type),
        call.argument(2, INT),
        call.argumentOr(3, INT, -1));
  }

  private static KernelNode translate(CallSite call) {
    KernelNode[] inputs = call.arguments(STRING, STRING, STRING);
    CompiledArgument<int[]> to =
        new CompiledArgument<>(call, inputs[2], text -> text.codePoints().toArray());
    CompiledArgument<Map<Integer, Integer>> from =
        new CompiledArgument<>(
            call,
            inputs[1],
            text -> {
              Map<Integer, Integer> places = new HashMap<>();
              int[] characters = text.codePoints().toArray();
              for (int i = 0; i < characters.length; i++) {
                places.putIfAbsent(characters[i], i);
              }
              return places;
            });
    return call.boxed(
        STRING,
        (rows, row) -> {
          Map<Integer, Integer> places = from.at(rows.bytes(1), row);
          int[] replacements = to.at(rows.bytes(2), row);
          StringBuilder result = new StringBuilder();
          rows.string(0, row)
              .codePoints()
              .forEach(
                  c -> {
                    Integer place = places.get(c);
                    if (place == null || place < replacements.length) {
                      result.appendCodePoint(place == null ? c : replacements[place]);
                    }
                  });
          return result.toString();
        },
        inputs);
  }

  private static KernelNode mask(CallSite call) {
    call.takes(1, 5);
    @Nullable String[] masks = {"X", "x", "n", null};
    for (int i = 1; i < call.size(); i++) {
      String mask = (String) call.constant(i, STRING);
      if (mask != null && mask.codePointCount(0, mask.length()) != 1) {
        throw call.error("argument " + (i + 1) + " of `mask` must be one character, or null");
      }
      masks[i - 1] = mask;
    }
    return call.boxed(
        STRING,
        (rows, row) -> {
          StringBuilder result = new StringBuilder();
          rows.string(0, row)
              .codePoints()
              .forEach(
                  c -> {
                    String mask =
                        masks[
                            switch (Character.getType(c)) {
                              case Character.UPPERCASE_LETTER -> 0;
                              case Character.LOWERCASE_LETTER -> 1;
                              case Character.DECIMAL_DIGIT_NUMBER -> 2;
                              default -> 3;
                            }];
                    result.appendCodePoint(mask == null ? c : mask.codePointAt(0));
                  });
          return result.toString();
        },
        call.argument(0, STRING));
  }

  private static KernelNode nth(CallSite call) {
    int size = call.takes(2, CallSite.ANY_NUMBER).size();
    DataType type =
        IntStream.range(1, size).allMatch(i -> call.type(i) == Primitive.BINARY)
            ? Primitive.BINARY
            : STRING;
    KernelNode[] inputs = new KernelNode[size];
    Arrays.setAll(inputs, i -> call.argument(i, i == 0 ? INT : type));
    return call.inspecting(
        type,
        rows ->
            rows.propagateNulls(0)
                .eachText(
                    (row, out) -> {
                      int n = rows.integer(0, row);
                      if (n < 1 || n >= size) {
                        rows.fail(row, "the index must be from 1 to " + (size - 1));
                      } else if (rows.argument(n).isNull(row)) {
                        rows.setNull(row);
                      } else {
                        Utf8Ranges.write(rows.bytes(n), row, out);
                      }
                    }),
        inputs);
  }

  private static List<List<String>> sentences(KernelCall rows, int row) {
    Locale locale =
        rows.argument(1).isNull(row)
            ? Locale.US
            : new Locale(
                rows.string(1, row), rows.argument(2).isNull(row) ? "" : rows.string(2, row));
    return pieces(rows.string(0, row), BreakIterator.getSentenceInstance(locale)).stream()
        .map(
            sentence ->
                pieces(sentence, BreakIterator.getWordInstance(locale)).stream()
                    .filter(word -> Character.isLetterOrDigit(word.charAt(0)))
                    .toList())
        .toList();
  }

  private static List<String> pieces(String text, BreakIterator breaks) {
    List<String> pieces = new ArrayList<>();
    breaks.setText(text);
    for (int start = 0; breaks.next() != BreakIterator.DONE; start = breaks.current()) {
      pieces.add(text.substring(start, breaks.current()));
    }
    return pieces;
  }
}
