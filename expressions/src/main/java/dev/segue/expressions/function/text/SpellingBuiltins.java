package dev.segue.expressions.function.text;

import static dev.segue.expressions.function.FunctionDefinition.define;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.expressions.kernel.Utf8Ranges;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Functions that search, compare and check strings. */
public final class SpellingBuiltins {
  private static final DataType STRING = Primitive.STRING;
  private static final DataType INT = Primitive.INT;

  /** The Soundex digit of each letter. A 0 separates equal digits, and a 7 does not. */
  private static final String SOUNDS = "01230127022455012623017202";

  /** The most pairs of characters that comparing two strings may look at. */
  private static final long MOST_STEPS = 1_000_000_000;

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
                  "locate position",
                  "locate(search, s[, start]), position(search in s)",
                  "The position of the first occurrence from a start on, or 0.",
                  "locate('a', 'banana', 3)",
                  "4",
                  call ->
                      call.nullAware(
                          INT,
                          SpellingBuiltins::locate,
                          List.of(
                              call.takes(2, 3).argument(0, STRING),
                              call.argument(1, STRING),
                              call.argumentOr(2, INT, 1))))
              .inJava("Object search, Column s; Object search, Column s, Object start"),
          define(
              "find_in_set",
              "find_in_set(s, list)",
              "Its place in a list with commas, from 1; or 0.",
              "find_in_set('b', 'a,b,c')",
              "2",
              call ->
                  call.boxed(
                      INT,
                      (rows, row) ->
                          List.of(rows.string(1, row).split(",", -1)).indexOf(rows.string(0, row))
                              + 1,
                      call.arguments(STRING, STRING))),
          define(
              "ascii",
              "ascii(s)",
              "The code point of the first character, or 0.",
              "ascii('Ab')",
              "65",
              call ->
                  call.exact(
                      INT,
                      (rows, row) ->
                          rows.bytes(0).length(row) == 0 ? 0 : rows.string(0, row).codePointAt(0),
                      call.arguments(STRING))),
          define(
              "levenshtein",
              "levenshtein(a, b[, most])",
              "The number of edits between them; -1 if it is more than `most`.",
              "levenshtein('flaw', 'lawn')",
              "2",
              call ->
                  call.exact(
                      INT,
                      SpellingBuiltins::edits,
                      call.takes(2, 3).argument(0, STRING),
                      call.argument(1, STRING),
                      call.argumentOr(2, INT, Integer.MAX_VALUE))),
          define(
              "jaro_winkler_similarity",
              "jaro_winkler_similarity(a, b)",
              "How alike they are, from 0 to 1.",
              "round(jaro_winkler_similarity('dixon', 'dicksonx'), 3)",
              "0.813",
              call ->
                  call.boxed(
                      Primitive.DOUBLE,
                      SpellingBuiltins::similarity,
                      call.arguments(STRING, STRING))),
          define(
              "soundex",
              "soundex(s)",
              "How an English name sounds.",
              "soundex('Rupert')",
              "R163",
              call ->
                  call.boxed(
                      STRING, (rows, row) -> soundex(rows.string(0, row)), call.arguments(STRING))),
          define(
              "luhn_check",
              "luhn_check(s)",
              "Whether it is digits with a right check digit, as a card's number is.",
              "luhn_check('18')",
              "true",
              call ->
                  call.boxed(
                      Primitive.BOOLEAN,
                      (rows, row) -> passesLuhn(rows.string(0, row)),
                      call.arguments(STRING))),
          define(
              "is_valid_utf8",
              "is_valid_utf8(s)",
              "Whether its bytes are UTF-8.",
              "is_valid_utf8(x'ff')",
              "false",
              call ->
                  call.boxed(Primitive.BOOLEAN, SpellingBuiltins::isUtf8, call.arguments(STRING))),
          define(
              "make_valid_utf8",
              "make_valid_utf8(s)",
              "With U+FFFD in place of bytes that are not UTF-8.",
              "hex(make_valid_utf8(x'ff'))",
              "EFBFBD",
              call ->
                  call.boxed(STRING, (rows, row) -> rows.string(0, row), call.arguments(STRING))),
          define(
              "validate_utf8",
              "validate_utf8(s)",
              "The string, which must be UTF-8.",
              "validate_utf8('é')",
              "é",
              SpellingBuiltins::validate),
          define(
              "try_validate_utf8",
              "try_validate_utf8(s)",
              "The same, or null if it is not.",
              "try_validate_utf8(x'ff')",
              "null",
              SpellingBuiltins::validate));

  private SpellingBuiltins() {}

  private static Vector locate(KernelCall rows) {
    BytesVector search = rows.bytes(0);
    BytesVector text = rows.bytes(1);
    return rows.eachLong(
        row -> {
          if (rows.argument(2).isNull(row)) {
            return 0;
          }
          if (search.isNull(row) || text.isNull(row)) {
            return rows.setNull(row);
          }
          long start = rows.longs(2)[row];
          if (start < 1 || search.length(row) == 0) {
            return start < 1 ? 0 : 1;
          }
          int end = Utf8Ranges.end(text, row);
          int found =
              Utf8Ranges.indexOf(
                  text.data(),
                  Utf8Ranges.skip(text.data(), text.start(row), end, start - 1),
                  end,
                  search,
                  row);
          return found < 0
              ? 0
              : 1L + Utf8Ranges.countCodePoints(text.data(), text.start(row), found);
        });
  }

  /** Comparing two strings takes time by the product of their lengths. */
  private static void checkSteps(KernelCall rows, int row) {
    if ((long) rows.bytes(0).length(row) * rows.bytes(1).length(row) > MOST_STEPS) {
      rows.fail(row, "the product of their lengths passes the limit of " + MOST_STEPS);
    }
  }

  private static long edits(KernelCall rows, int row) {
    checkSteps(rows, row);
    int[] a = rows.string(0, row).codePoints().toArray();
    int[] b = rows.string(1, row).codePoints().toArray();
    int[] costs = Vectors.range(0, b.length + 1);
    for (int character : a) {
      int diagonal = costs[0]++;
      for (int j = 0; j < b.length; j++) {
        int cost =
            Math.min(diagonal + (character == b[j] ? 0 : 1), Math.min(costs[j], costs[j + 1]) + 1);
        diagonal = costs[j + 1];
        costs[j + 1] = cost;
      }
    }
    return costs[b.length] > rows.integer(2, row) ? -1 : costs[b.length];
  }

  /** As in Spark, it compares the units of UTF-16, and a shared prefix always counts. */
  private static double similarity(KernelCall rows, int row) {
    checkSteps(rows, row);
    int[] a = rows.string(0, row).chars().toArray();
    int[] b = rows.string(1, row).chars().toArray();
    if (Arrays.equals(a, b)) {
      return 1;
    }
    int reach = Math.max(0, Math.max(a.length, b.length) / 2 - 1);
    BitSet taken = new BitSet();
    int[] matched = new int[a.length];
    int count = 0;
    for (int i = 0; i < a.length; i++) {
      for (int j = Math.max(0, i - reach); j < Math.min(b.length, i + reach + 1); j++) {
        if (a[i] == b[j] && !taken.get(j)) {
          taken.set(j);
          matched[count++] = a[i];
          break;
        }
      }
    }
    if (count == 0) {
      return 0;
    }
    int[] places = taken.stream().toArray();
    long swaps = IntStream.range(0, count).filter(i -> matched[i] != b[places[i]]).count();
    double matches = count;
    double jaro = (matches / a.length + matches / b.length + (matches - swaps / 2.0) / matches) / 3;
    return jaro + Math.min(4, Arrays.mismatch(a, b)) * 0.1 * (1 - jaro);
  }

  private static String soundex(String name) {
    if (name.isEmpty() || letter(name.charAt(0)) < 0) {
      return name;
    }
    StringBuilder code = new StringBuilder().append(Character.toUpperCase(name.charAt(0)));
    char last = SOUNDS.charAt(letter(name.charAt(0)));
    for (int i = 1; i < name.length() && code.length() < 4; i++) {
      char sound = letter(name.charAt(i)) < 0 ? '0' : SOUNDS.charAt(letter(name.charAt(i)));
      if (sound != '7') {
        if (sound != '0' && sound != last) {
          code.append(sound);
        }
        last = sound;
      }
    }
    return code + "0".repeat(4 - code.length());
  }

  /** A letter's place in the English alphabet, or -1. */
  private static int letter(char c) {
    return c >= 'a' && c <= 'z' ? c - 'a' : c >= 'A' && c <= 'Z' ? c - 'A' : -1;
  }

  private static boolean passesLuhn(String digits) {
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      int digit = Character.digit(digits.charAt(digits.length() - 1 - i), 10);
      if (digit < 0) {
        return false;
      }
      int weighted = digit << i % 2;
      sum += weighted / 10 + weighted % 10;
    }
    return !digits.isEmpty() && sum % 10 == 0;
  }

  private static boolean isUtf8(KernelCall rows, int row) {
    return Arrays.equals(rows.string(0, row).getBytes(UTF_8), rows.bytes(0).copyBytes(row));
  }

  private static KernelNode validate(CallSite call) {
    return call.boxed(
        STRING,
        (rows, row) -> {
          if (!isUtf8(rows, row)) {
            throw new IllegalArgumentException(
                KernelCall.advise("it is not UTF-8", "try_validate_utf8"));
          }
          return rows.string(0, row);
        },
        call.arguments(STRING));
  }
}
