package dev.segue.connectors.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.io.Serializable;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a registry, from any process.
 *
 * @param urls without credentials
 * @param authorization the HTTP header's value
 */
public record RegistryAddress(
    List<String> urls, @Nullable String authorization, @Nullable Certificates certificates)
    implements Serializable {
  /** It is not left to {@link URI}, which finds no host in a name with an underscore. */
  private static final Pattern URL =
      Pattern.compile(
          "(?i)(https?://)(?:([^/]*)@)?((?:[\\w.-]+|\\[[\\w:.]+\\])(?::\\d{1,5})?(?:/[\\w.~:%/-]*?)?)/*");

  /**
   * Reads the files that the options name. Its errors leave the URL out, which may hold a password.
   */
  public static RegistryAddress of(RegistryOptions options, ConnectorContext context)
      throws IOException {
    String credentials =
        options.user() == null
            ? null
            : options.user() + ":" + requireNonNullElse(options.password(), "");
    List<String> urls = new ArrayList<>();
    for (String url : String.join(",", options.url()).split("(?i)\\s*,\\s*(?=https?://)", -1)) {
      Matcher parts = URL.matcher(url.strip());
      try {
        if (!parts.matches()
            || URI.create(parts.group(1) + parts.group(3)).toURL().getPort() > 0xffff) {
          throw invalidUrl();
        } else if (credentials == null && parts.group(2) != null) {
          credentials = URLDecoder.decode(parts.group(2).replace("+", "%2B"), UTF_8);
        }
      } catch (IllegalArgumentException | MalformedURLException e) {
        throw invalidUrl();
      }
      urls.add(parts.group(1) + parts.group(3));
    }
    return new RegistryAddress(
        List.copyOf(urls),
        authorization(credentials, options.token()),
        Certificates.read(options, context));
  }

  @Override
  public String toString() {
    return "the schema registry at " + String.join(", ", urls);
  }

  private static @Nullable String authorization(
      @Nullable String credentials, @Nullable String token) {
    if (token == null) {
      return credentials == null
          ? null
          : "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    } else if (credentials != null) {
      throw new SegueException("`schemaRegistry` takes a user or a `token`, not both.");
    } else if (!token.strip().matches("\\p{Graph}+")) {
      throw new SegueException("`schemaRegistry`: the `token` must be one word, without `Bearer`.");
    }
    return "Bearer " + token.strip();
  }

  private static SegueException invalidUrl() {
    return new SegueException("`schemaRegistry` must be a URL such as http://localhost:8081.");
  }
}
