// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for editing, comparing and checking text. */
public abstract sealed class EditingFunctions extends BytesFunctions permits TextFunctions {
  EditingFunctions() {}

  /** As {@code trim}, with the characters last. */
  public static Column btrim(Column s) {
    return call("btrim", s);
  }

  /** SQL's {@code btrim(s[, characters])}. */
  public static Column btrim(Column s, @Nullable Object characters) {
    return call("btrim", s, characters);
  }

  /** In lower case, with a capital at the start and after each space. */
  public static Column initcap(Column s) {
    return call("initcap", s);
  }

  /** The string that many times. */
  public static Column repeat(Column s, @Nullable Object count) {
    return call("repeat", s, count);
  }

  /** That many spaces. */
  public static Column space(Column count) {
    return call("space", count);
  }

  /**
   * What stands before the nth delimiter; if {@code n} is negative, what follows it, counted from
   * the end.
   */
  public static Column substring_index(Column s, @Nullable Object delimiter, @Nullable Object n) {
    return call("substring_index", s, delimiter, n);
  }

  /** Replaces a piece, by default one as long as the replacement. */
  public static Column overlay(Column s, @Nullable Object replacement, @Nullable Object position) {
    return call("overlay", s, replacement, position);
  }

  /**
   * SQL's {@code overlay(s, replacement, position[, length]), overlay(s placing replacement from
   * position [for length])}.
   */
  public static Column overlay(
      Column s, @Nullable Object replacement, @Nullable Object position, @Nullable Object length) {
    return call("overlay", s, replacement, position, length);
  }

  /**
   * Replaces each character of {@code from} with the one at its place in {@code to}, or removes it.
   */
  public static Column translate(Column s, @Nullable Object from, @Nullable Object to) {
    return call("translate", s, from, to);
  }

  /**
   * Replaces characters by their kind, by default with {@code X}, {@code x} and {@code n}. A null
   * keeps its kind as it is.
   */
  public static Column mask(Column s) {
    return call("mask", s);
  }

  /** SQL's {@code mask(s[, upper[, lower[, digit[, other]]]])}. */
  public static Column mask(Column s, @Nullable Object upper) {
    return call("mask", s, upper);
  }

  /** SQL's {@code mask(s[, upper[, lower[, digit[, other]]]])}. */
  public static Column mask(Column s, @Nullable Object upper, @Nullable Object lower) {
    return call("mask", s, upper, lower);
  }

  /** SQL's {@code mask(s[, upper[, lower[, digit[, other]]]])}. */
  public static Column mask(
      Column s, @Nullable Object upper, @Nullable Object lower, @Nullable Object digit) {
    return call("mask", s, upper, lower, digit);
  }

  /** SQL's {@code mask(s[, upper[, lower[, digit[, other]]]])}. */
  public static Column mask(
      Column s,
      @Nullable Object upper,
      @Nullable Object lower,
      @Nullable Object digit,
      @Nullable Object other) {
    return call("mask", s, upper, lower, digit, other);
  }

  /** In single quotes, with a backslash before each that it has. */
  public static Column quote(Column s) {
    return call("quote", s);
  }

  /** The nth of some strings, from 1. */
  public static Column elt(Column... values) {
    return call("elt", (Object[]) values);
  }

  /** The character with the code {@code n} modulo 256; empty if {@code n} is negative. */
  public static Column chr(Column n) {
    return call("chr", n);
  }

  /** The words of each sentence. */
  public static Column sentences(Column s) {
    return call("sentences", s);
  }

  /** SQL's {@code sentences(s[, language[, country]])}. */
  public static Column sentences(Column s, @Nullable Object language) {
    return call("sentences", s, language);
  }

  /** SQL's {@code sentences(s[, language[, country]])}. */
  public static Column sentences(Column s, @Nullable Object language, @Nullable Object country) {
    return call("sentences", s, language, country);
  }

  /** The position of the first occurrence from a start on, or 0. */
  public static Column locate(@Nullable Object search, Column s) {
    return call("locate", search, s);
  }

  /** SQL's {@code locate(search, s[, start]), position(search in s)}. */
  public static Column locate(@Nullable Object search, Column s, @Nullable Object start) {
    return call("locate", search, s, start);
  }

  /** The same as {@code locate}. */
  public static Column position(@Nullable Object search, Column s) {
    return call("position", search, s);
  }

  /** The same as {@code locate}. */
  public static Column position(@Nullable Object search, Column s, @Nullable Object start) {
    return call("position", search, s, start);
  }

  /** SQL's {@code find_in_set(s, list)}. */
  public static Column find_in_set(Column s, @Nullable Object list) {
    return call("find_in_set", s, list);
  }

  /** The code point of the first character, or 0. */
  public static Column ascii(Column s) {
    return call("ascii", s);
  }

  /** The number of edits between them; -1 if it is more than {@code most}. */
  public static Column levenshtein(Column a, @Nullable Object b) {
    return call("levenshtein", a, b);
  }

  /** SQL's {@code levenshtein(a, b[, most])}. */
  public static Column levenshtein(Column a, @Nullable Object b, @Nullable Object most) {
    return call("levenshtein", a, b, most);
  }

  /** How alike they are, from 0 to 1. */
  public static Column jaro_winkler_similarity(Column a, @Nullable Object b) {
    return call("jaro_winkler_similarity", a, b);
  }

  /** How an English name sounds. */
  public static Column soundex(Column s) {
    return call("soundex", s);
  }

  /** Whether it is digits with a right check digit, as a card's number is. */
  public static Column luhn_check(Column s) {
    return call("luhn_check", s);
  }

  /** Whether its bytes are UTF-8. */
  public static Column is_valid_utf8(Column s) {
    return call("is_valid_utf8", s);
  }

  /** With U+FFFD in place of bytes that are not UTF-8. */
  public static Column make_valid_utf8(Column s) {
    return call("make_valid_utf8", s);
  }

  /** The string, which must be UTF-8. */
  public static Column validate_utf8(Column s) {
    return call("validate_utf8", s);
  }

  /** SQL's {@code try_validate_utf8(s)}. */
  public static Column try_validate_utf8(Column s) {
    return call("try_validate_utf8", s);
  }
}
