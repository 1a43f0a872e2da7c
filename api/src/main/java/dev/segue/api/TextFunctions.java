// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for text and patterns. */
public abstract sealed class TextFunctions extends EditingFunctions permits MathFunctions {
  TextFunctions() {}

  /** The number of characters, or of bytes for binary. */
  public static Column length(Column s) {
    return call("length", s);
  }

  /** The same as {@code length}. */
  public static Column char_length(Column s) {
    return call("char_length", s);
  }

  /** The same as {@code length}. */
  public static Column character_length(Column s) {
    return call("character_length", s);
  }

  /** The same as {@code length}. */
  public static Column len(Column s) {
    return call("len", s);
  }

  /** In lower case. */
  public static Column lower(Column s) {
    return call("lower", s);
  }

  /** The same as {@code lower}. */
  public static Column lcase(Column s) {
    return call("lcase", s);
  }

  /** In upper case. */
  public static Column upper(Column s) {
    return call("upper", s);
  }

  /** The same as {@code upper}. */
  public static Column ucase(Column s) {
    return call("ucase", s);
  }

  /** Without spaces, or the given characters, at either end. */
  public static Column trim(Column s) {
    return call("trim", s);
  }

  /** SQL's {@code ltrim([characters,] s)}. */
  public static Column ltrim(Column s) {
    return call("ltrim", s);
  }

  /** SQL's {@code rtrim([characters,] s)}. */
  public static Column rtrim(Column s) {
    return call("rtrim", s);
  }

  /** A piece. A negative position counts from the end. */
  public static Column substring(Column s, @Nullable Object position) {
    return call("substring", s, position);
  }

  /** SQL's {@code substring(s, position[, length])}. */
  public static Column substring(Column s, @Nullable Object position, @Nullable Object length) {
    return call("substring", s, position, length);
  }

  /** The same as {@code substring}. */
  public static Column substr(Column s, @Nullable Object position) {
    return call("substr", s, position);
  }

  /** The same as {@code substring}. */
  public static Column substr(Column s, @Nullable Object position, @Nullable Object length) {
    return call("substr", s, position, length);
  }

  /** The first characters. */
  public static Column left(Column s, @Nullable Object length) {
    return call("left", s, length);
  }

  /** The last characters. */
  public static Column right(Column s, @Nullable Object length) {
    return call("right", s, length);
  }

  /** Joins strings, binary values or arrays; null if any is null. */
  public static Column concat(Column... values) {
    return call("concat", (Object[]) values);
  }

  /** Joins strings and arrays of strings, passing over nulls. */
  public static Column concat_ws(@Nullable Object separator, Column... values) {
    return call("concat_ws", Column.prepend(separator, values));
  }

  /** Replaces, or removes, each occurrence. */
  public static Column replace(Column s, @Nullable Object search) {
    return call("replace", s, search);
  }

  /** SQL's {@code replace(s, search[, replacement])}. */
  public static Column replace(Column s, @Nullable Object search, @Nullable Object replacement) {
    return call("replace", s, search, replacement);
  }

  /** The nth part, or an empty string. A negative {@code n} counts from the end. */
  public static Column split_part(Column s, @Nullable Object delimiter, @Nullable Object n) {
    return call("split_part", s, delimiter, n);
  }

  /**
   * The position of the first or nth occurrence, or 0. A negative start searches back from the end.
   */
  public static Column instr(Column s, @Nullable Object search) {
    return call("instr", s, search);
  }

  /** SQL's {@code instr(s, search[, start[, n]])}. */
  public static Column instr(Column s, @Nullable Object search, @Nullable Object start) {
    return call("instr", s, search, start);
  }

  /** SQL's {@code instr(s, search[, start[, n]])}. */
  public static Column instr(
      Column s, @Nullable Object search, @Nullable Object start, @Nullable Object n) {
    return call("instr", s, search, start, n);
  }

  /** Whether it occurs. */
  public static Column contains(Column s, @Nullable Object search) {
    return call("contains", s, search);
  }

  /** Whether it starts so. */
  public static Column startswith(Column s, @Nullable Object prefix) {
    return call("startswith", s, prefix);
  }

  /** Whether it ends so. */
  public static Column endswith(Column s, @Nullable Object suffix) {
    return call("endswith", s, suffix);
  }

  /** Pads at the start, or cuts, to a length. */
  public static Column lpad(Column s, @Nullable Object length) {
    return call("lpad", s, length);
  }

  /** SQL's {@code lpad(s, length[, padding])}. */
  public static Column lpad(Column s, @Nullable Object length, @Nullable Object padding) {
    return call("lpad", s, length, padding);
  }

  /** Pads at the end, or cuts, to a length. */
  public static Column rpad(Column s, @Nullable Object length) {
    return call("rpad", s, length);
  }

  /** SQL's {@code rpad(s, length[, padding])}. */
  public static Column rpad(Column s, @Nullable Object length, @Nullable Object padding) {
    return call("rpad", s, length, padding);
  }

  /** {@code %} matches any text, and {@code _} one character. A backslash makes either plain. */
  public static Column like(Column s, @Nullable Object pattern) {
    return call("like", s, pattern);
  }

  /** SQL's {@code s [not] like pattern [escape c]}. */
  public static Column like(Column s, @Nullable Object pattern, @Nullable Object escape) {
    return call("like", s, pattern, escape);
  }

  /** SQL's {@code s [not] ilike pattern [escape c]}. */
  public static Column ilike(Column s, @Nullable Object pattern) {
    return call("ilike", s, pattern);
  }

  /** SQL's {@code s [not] ilike pattern [escape c]}. */
  public static Column ilike(Column s, @Nullable Object pattern, @Nullable Object escape) {
    return call("ilike", s, pattern, escape);
  }

  /** Whether it matches anywhere. */
  public static Column rlike(Column s, @Nullable Object regex) {
    return call("rlike", s, regex);
  }

  /** The same as {@code rlike}. */
  public static Column regexp(Column s, @Nullable Object regex) {
    return call("regexp", s, regex);
  }

  /** The same as {@code rlike}. */
  public static Column regexp_like(Column s, @Nullable Object regex) {
    return call("regexp_like", s, regex);
  }

  /** The parts between matches, at most {@code limit} if that is positive. */
  public static Column split(Column s, @Nullable Object regex) {
    return call("split", s, regex);
  }

  /** SQL's {@code split(s, regex[, limit])}. */
  public static Column split(Column s, @Nullable Object regex, @Nullable Object limit) {
    return call("split", s, regex, limit);
  }

  /** The number of matches. */
  public static Column regexp_count(Column s, @Nullable Object regex) {
    return call("regexp_count", s, regex);
  }

  /** The position of the first match, or 0. As in Spark, the group has no effect. */
  public static Column regexp_instr(Column s, @Nullable Object regex) {
    return call("regexp_instr", s, regex);
  }

  /** SQL's {@code regexp_instr(s, regex[, group])}. */
  public static Column regexp_instr(Column s, @Nullable Object regex, @Nullable Object group) {
    return call("regexp_instr", s, regex, group);
  }

  /** The first match, or null. */
  public static Column regexp_substr(Column s, @Nullable Object regex) {
    return call("regexp_substr", s, regex);
  }

  /** A group of each match, by default group 1. */
  public static Column regexp_extract_all(Column s, @Nullable Object regex) {
    return call("regexp_extract_all", s, regex);
  }

  /** SQL's {@code regexp_extract_all(s, regex[, group])}. */
  public static Column regexp_extract_all(
      Column s, @Nullable Object regex, @Nullable Object group) {
    return call("regexp_extract_all", s, regex, group);
  }

  /** A group of the first match, by default group 1; empty if there is none. */
  public static Column regexp_extract(Column s, @Nullable Object regex) {
    return call("regexp_extract", s, regex);
  }

  /** SQL's {@code regexp_extract(s, regex[, group])}. */
  public static Column regexp_extract(Column s, @Nullable Object regex, @Nullable Object group) {
    return call("regexp_extract", s, regex, group);
  }

  /** Replaces each match. {@code $1} stands for a group. */
  public static Column regexp_replace(
      Column s, @Nullable Object regex, @Nullable Object replacement) {
    return call("regexp_replace", s, regex, replacement);
  }

  /** SQL's {@code regexp_replace(s, regex, replacement[, position])}. */
  public static Column regexp_replace(
      Column s, @Nullable Object regex, @Nullable Object replacement, @Nullable Object position) {
    return call("regexp_replace", s, regex, replacement, position);
  }
}
