// FunctionReferenceTest writes this file from the functions' definitions.
package dev.segue.api;

import static dev.segue.api.Column.call;

import org.jspecify.annotations.Nullable;

/** The part of {@link Functions} for bytes, hashes, URLs and formats. */
public abstract sealed class BytesFunctions extends TimeFunctions permits EditingFunctions {
  BytesFunctions() {}

  /** The number of bytes. */
  public static Column octet_length(Column bytes) {
    return call("octet_length", bytes);
  }

  /** The number of bits. */
  public static Column bit_length(Column bytes) {
    return call("bit_length", bytes);
  }

  /** A bigint or bytes in hexadecimal. */
  public static Column hex(Column x) {
    return call("hex", x);
  }

  /** The bytes that hexadecimal spells, or null. */
  public static Column unhex(Column s) {
    return call("unhex", s);
  }

  /** Base64, in lines of 76 characters. */
  public static Column base64(Column bytes) {
    return call("base64", bytes);
  }

  /** The bytes that Base64 spells. */
  public static Column unbase64(Column s) {
    return call("unbase64", s);
  }

  /** The bytes that text spells in {@code hex}, the default, {@code base64} or {@code utf-8}. */
  public static Column to_binary(Column s) {
    return call("to_binary", s);
  }

  /** SQL's {@code to_binary(s[, format])}. */
  public static Column to_binary(Column s, @Nullable Object format) {
    return call("to_binary", s, format);
  }

  /** SQL's {@code try_to_binary(s[, format])}. */
  public static Column try_to_binary(Column s) {
    return call("try_to_binary", s);
  }

  /** SQL's {@code try_to_binary(s[, format])}. */
  public static Column try_to_binary(Column s, @Nullable Object format) {
    return call("try_to_binary", s, format);
  }

  /**
   * The bytes in {@code utf-8}, {@code us-ascii}, {@code iso-8859-1}, {@code utf-16}, {@code
   * utf-16be}, {@code utf-16le} or {@code utf-32}.
   */
  public static Column encode(Column s, @Nullable Object charset) {
    return call("encode", s, charset);
  }

  /**
   * The text that bytes spell. With more arguments it is as {@code case x when y}, where a null
   * equals a null.
   */
  public static Column decode(Column bytes, @Nullable Object charset) {
    return call("decode", bytes, charset);
  }

  /** The MD5 digest, in hexadecimal. */
  public static Column md5(Column bytes) {
    return call("md5", bytes);
  }

  /** The SHA-1 digest. */
  public static Column sha1(Column bytes) {
    return call("sha1", bytes);
  }

  /** The same as {@code sha1}. */
  public static Column sha(Column bytes) {
    return call("sha", bytes);
  }

  /** The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits; null for other sizes. */
  public static Column sha2(Column bytes, @Nullable Object bits) {
    return call("sha2", bytes, bits);
  }

  /** The CRC-32 checksum, as a bigint. */
  public static Column crc32(Column bytes) {
    return call("crc32", bytes);
  }

  /** Spark's Murmur3 hash of any values but maps, as an int. It passes over nulls. */
  public static Column hash(Column... values) {
    return call("hash", (Object[]) values);
  }

  /** SQL's {@code xxhash64(a, ...)}. */
  public static Column xxhash64(Column... values) {
    return call("xxhash64", (Object[]) values);
  }

  /**
   * The {@code PROTOCOL}, {@code AUTHORITY}, {@code USERINFO}, {@code HOST}, {@code FILE}, {@code
   * PATH}, {@code QUERY} or {@code REF}; with a key, its value in the {@code QUERY}.
   */
  public static Column parse_url(Column url, @Nullable Object part) {
    return call("parse_url", url, part);
  }

  /** SQL's {@code parse_url(url, part[, key])}. */
  public static Column parse_url(Column url, @Nullable Object part, @Nullable Object key) {
    return call("parse_url", url, part, key);
  }

  /** SQL's {@code try_parse_url(url, part[, key])}. */
  public static Column try_parse_url(Column url, @Nullable Object part) {
    return call("try_parse_url", url, part);
  }

  /** SQL's {@code try_parse_url(url, part[, key])}. */
  public static Column try_parse_url(Column url, @Nullable Object part, @Nullable Object key) {
    return call("try_parse_url", url, part, key);
  }

  /** Text as a form's field spells it. */
  public static Column url_encode(Column s) {
    return call("url_encode", s);
  }

  /** The text that such a field spells. */
  public static Column url_decode(Column s) {
    return call("url_decode", s);
  }

  /** SQL's {@code try_url_decode(s)}. */
  public static Column try_url_decode(Column s) {
    return call("try_url_decode", s);
  }

  /** As Java's {@code String.format}. */
  public static Column format_string(@Nullable Object format, Column... values) {
    return call("format_string", Column.prepend(format, values));
  }

  /** The same as {@code format_string}. */
  public static Column printf(@Nullable Object format, Column... values) {
    return call("printf", Column.prepend(format, values));
  }

  /**
   * With commas between thousands, and some places after the point; or by a pattern of Java's
   * {@code DecimalFormat}.
   */
  public static Column format_number(Column x, @Nullable Object places) {
    return call("format_number", x, places);
  }

  /**
   * A number by a format of {@code 9}, {@code 0}, {@code ,}, {@code .}, {@code $}, {@code S},
   * {@code MI} and {@code PR}; a time as {@code date_format} does; bytes as {@code hex}, {@code
   * base64} or {@code utf-8}.
   */
  public static Column to_char(Column x, @Nullable Object format) {
    return call("to_char", x, format);
  }

  /** The same as {@code to_char}. */
  public static Column to_varchar(Column x, @Nullable Object format) {
    return call("to_varchar", x, format);
  }

  /** Reads a decimal by such a format. */
  public static Column to_number(Column s, @Nullable Object format) {
    return call("to_number", s, format);
  }

  /** SQL's {@code try_to_number(s, format)}. */
  public static Column try_to_number(Column s, @Nullable Object format) {
    return call("try_to_number", s, format);
  }

  /** A bigint in binary. */
  public static Column bin(Column n) {
    return call("bin", n);
  }

  /** SQL's {@code bin(n)}. */
  public static Column bin(String column) {
    return call("bin", Column.named(column));
  }

  /**
   * A number of 64 bits in another base, from 2 to 36. It has a sign only if {@code to} is
   * negative.
   */
  public static Column conv(Column s, @Nullable Object from, @Nullable Object to) {
    return call("conv", s, from, to);
  }

  /**
   * Parses a struct, array or map. What does not parse is null. The options are a map of {@code
   * timestampFormat}, {@code dateFormat} and {@code mode} ({@code failfast} stops the query
   * instead).
   */
  public static Column from_json(Column s, @Nullable Object schema) {
    return call("from_json", s, schema);
  }

  /** SQL's {@code from_json(s, schema[, options])}. */
  public static Column from_json(Column s, @Nullable Object schema, @Nullable Object options) {
    return call("from_json", s, schema, options);
  }

  /** SQL's {@code from_json(s, schema[, options])}. */
  public static Column from_json(Column s, String schema) {
    return call("from_json", s, schema);
  }

  /** SQL's {@code from_json(s, schema[, options])}. */
  public static Column from_json(Column s, Column schema) {
    return call("from_json", s, schema);
  }

  /**
   * Writes a struct, array or map. The options are {@code timestampFormat}, {@code dateFormat} and
   * {@code ignoreNullFields}, which is true by default.
   */
  public static Column to_json(Column x) {
    return call("to_json", x);
  }

  /** SQL's {@code to_json(x[, options])}. */
  public static Column to_json(Column x, @Nullable Object options) {
    return call("to_json", x, options);
  }

  /**
   * What a path of {@code .name}, {@code ['name']}, {@code [0]} and {@code [*]} leads to, as a
   * string, or null.
   */
  public static Column get_json_object(Column s, @Nullable Object path) {
    return call("get_json_object", s, path);
  }

  /** The number of an array's elements, or null. */
  public static Column json_array_length(Column s) {
    return call("json_array_length", s);
  }

  /** The names of an object's members, or null. */
  public static Column json_object_keys(Column s) {
    return call("json_object_keys", s);
  }

  /** The schema of a constant, for {@code from_json}. */
  public static Column schema_of_json(@Nullable Object s) {
    return call("schema_of_json", s);
  }

  /** SQL's {@code schema_of_json(s[, options])}. */
  public static Column schema_of_json(@Nullable Object s, @Nullable Object options) {
    return call("schema_of_json", s, options);
  }

  /**
   * Parses a struct. A field that does not fit is null. The options are those of {@code from_json},
   * and {@code sep}, {@code quote}, {@code escape} and {@code nullValue}.
   */
  public static Column from_csv(Column s, @Nullable Object schema) {
    return call("from_csv", s, schema);
  }

  /** SQL's {@code from_csv(s, schema[, options])}. */
  public static Column from_csv(Column s, @Nullable Object schema, @Nullable Object options) {
    return call("from_csv", s, schema, options);
  }

  /** Writes a struct's fields, without the blanks around them. */
  public static Column to_csv(Column struct) {
    return call("to_csv", struct);
  }

  /** SQL's {@code to_csv(struct[, options])}. */
  public static Column to_csv(Column struct, @Nullable Object options) {
    return call("to_csv", struct, options);
  }

  /** The schema of a constant line. */
  public static Column schema_of_csv(@Nullable Object s) {
    return call("schema_of_csv", s);
  }

  /** SQL's {@code schema_of_csv(s[, options])}. */
  public static Column schema_of_csv(@Nullable Object s, @Nullable Object options) {
    return call("schema_of_csv", s, options);
  }

  /**
   * Decodes a value by its writer's schema. The options are a map of {@code avroSchema}, a later
   * schema to read it as, and {@code mode} (with {@code permissive}, bad bytes give nulls).
   */
  public static Column from_avro(Column bytes, @Nullable Object schema) {
    return call("from_avro", bytes, schema);
  }

  /** SQL's {@code from_avro(bytes, schema[, options])}. */
  public static Column from_avro(Column bytes, @Nullable Object schema, @Nullable Object options) {
    return call("from_avro", bytes, schema, options);
  }

  /**
   * Encodes a value. Without a schema, each part is a union of its type and null, but for a struct
   * at the top.
   */
  public static Column to_avro(Column x) {
    return call("to_avro", x);
  }

  /** SQL's {@code to_avro(x[, schema])}. */
  public static Column to_avro(Column x, @Nullable Object schema) {
    return call("to_avro", x, schema);
  }
}
