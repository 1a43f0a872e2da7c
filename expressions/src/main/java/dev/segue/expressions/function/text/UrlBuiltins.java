package dev.segue.expressions.function.text;

import static dev.segue.expressions.function.FunctionDefinition.define;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.kernel.KernelCall;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions of URLs. */
public final class UrlBuiltins {
  private static final DataType STRING = Primitive.STRING;

  public static final List<FunctionDefinition> ALL =
      List.of(
          define(
              "parse_url",
              "parse_url(url, part[, key])",
              "The `PROTOCOL`, `AUTHORITY`, `USERINFO`, `HOST`, `FILE`, `PATH`, `QUERY` or `REF`; with a key, its value in the `QUERY`.",
              "parse_url('https://example.com/a?q=1', 'QUERY', 'q')",
              "1",
              UrlBuiltins::parse),
          define(
              "try_parse_url",
              "try_parse_url(url, part[, key])",
              "The same, or null if it is not a URL.",
              "try_parse_url('a b', 'HOST')",
              "null",
              UrlBuiltins::parse),
          define(
              "url_encode",
              "url_encode(s)",
              "Text as a form's field spells it.",
              "url_encode('a b&c')",
              "a+b%26c",
              call ->
                  call.boxed(
                      STRING,
                      (rows, row) -> URLEncoder.encode(rows.string(0, row), UTF_8),
                      call.arguments(STRING))),
          define(
              "url_decode",
              "url_decode(s)",
              "The text that such a field spells.",
              "url_decode('a+b%26c')",
              "a b&c",
              UrlBuiltins::decode),
          define(
              "try_url_decode",
              "try_url_decode(s)",
              "The same, or null if it spells none.",
              "try_url_decode('%')",
              "null",
              UrlBuiltins::decode));

  private UrlBuiltins() {}

  private static KernelNode parse(CallSite call) {
    boolean keyed = call.size() == 3;
    return call.boxed(
        STRING,
        (rows, row) -> {
          String name = rows.string(1, row);
          if (keyed && !name.equals("QUERY")) {
            return null;
          }
          String part = part(uri(rows.string(0, row)), name);
          return keyed && part != null ? parameter(part, rows.string(2, row) + "=") : part;
        },
        call.arguments(2, STRING, STRING, STRING));
  }

  private static URI uri(String text) {
    try {
      return new URI(text);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(
          KernelCall.advise("it is not a URL: " + e.getReason(), "try_parse_url"), e);
    }
  }

  private static @Nullable String part(URI url, String name) {
    return switch (name) {
      case "PROTOCOL" -> url.getScheme();
      case "AUTHORITY" -> url.getRawAuthority();
      case "USERINFO" -> url.getRawUserInfo();
      case "HOST" -> url.getHost();
      case "FILE" ->
          url.getRawQuery() == null ? url.getRawPath() : url.getRawPath() + "?" + url.getRawQuery();
      case "PATH" -> url.getRawPath();
      case "QUERY" -> url.getRawQuery();
      case "REF" -> url.getRawFragment();
      default -> null;
    };
  }

  private static @Nullable String parameter(String query, String prefix) {
    for (String pair : query.split("&")) {
      if (pair.startsWith(prefix)) {
        return pair.substring(prefix.length());
      }
    }
    return null;
  }

  private static KernelNode decode(CallSite call) {
    return call.boxed(
        STRING,
        (rows, row) -> {
          try {
            return URLDecoder.decode(rows.string(0, row), UTF_8);
          } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                KernelCall.advise("two hexadecimal digits must follow each `%`", "try_url_decode"),
                e);
          }
        },
        call.arguments(STRING));
  }
}
