package dev.segue.connectors.kafka.client;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The settings for connecting to a cluster. It creates the clients, and turns their failures into
 * errors that a user can act on and that hold no secret.
 *
 * @param properties the user's, which win over Segue's own choices
 */
public record KafkaConnection(String servers, Map<String, String> properties)
    implements Serializable {
  /** How long one request waits for an answer. It leaves a check time to start and to report. */
  public static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

  private static final Map<String, String> QUIET =
      Map.of("client.id", "segue", "metric.reporters", "", "enable.metrics.push", "false");
  private static final Pattern SECRET_KEY =
      Pattern.compile("password|secret|jaas|token|credential|user\\.info|\\.key$");
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]+)\"|'([^']+)'");

  public KafkaConnection {
    properties = Map.copyOf(properties);
  }

  /** How long silence is borne: {@code request.timeout.ms}, if the user has set that. */
  public Duration patience() {
    return duration("request.timeout.ms", REQUEST_TIMEOUT);
  }

  /** A property in milliseconds. One that is no number is left for the client to refuse. */
  public Duration duration(String key, Duration orElse) {
    String given = properties.getOrDefault(key, "").strip();
    return given.matches("\\d{1,9}") ? Duration.ofMillis(Long.parseLong(given)) : orElse;
  }

  /**
   * Refuses client properties that would break a guarantee.
   *
   * @param reserved for each such property, what to do instead
   */
  public static void refuseReserved(Map<String, String> properties, Map<String, String> reserved) {
    for (String key : properties.keySet()) {
      String advice =
          key.equals("bootstrap.servers") ? "Use `bootstrapServers`." : reserved.get(key);
      if (advice != null) {
        throw new SegueException("`properties` may not set `" + key + "`. " + advice);
      }
    }
  }

  /** Makes a client from the given settings and the user's. It connects when it is first used. */
  public <T> T client(Map<String, String> settings, Function<Map<String, Object>, T> constructor) {
    Map<String, Object> all = new HashMap<>(QUIET);
    all.putAll(settings);
    all.putAll(properties);
    all.put("bootstrap.servers", servers);
    try {
      return constructor.apply(all);
    } catch (KafkaException | IllegalArgumentException e) {
      throw unusable(e);
    }
  }

  /**
   * Explains a client's failure. It is an {@link UnavailableException} if trying again may help.
   *
   * @param doing what failed, such as {@code read topic `orders`}
   * @throws InterruptedIOException if the failure was an interrupt
   */
  public SegueException explain(String doing, Throwable failure) throws InterruptedIOException {
    if (causeOf(failure, InterruptException.class) != null
        || causeOf(failure, InterruptedException.class) != null) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for Kafka");
    }
    String start = "cannot " + doing + ": Kafka at " + servers;
    Throwable refusal = causeOf(failure, AuthenticationException.class);
    if (refusal != null) {
      return new SegueException(start + " refused the connection. " + describe(refusal))
          .withNote("Check the credentials and certificates in `properties`.");
    }
    refusal = causeOf(failure, AuthorizationException.class);
    if (refusal != null) {
      return new SegueException(start + " does not allow it. " + describe(refusal))
          .withNote("Check this user's ACLs.");
    }
    if (causeOf(failure, TimeoutException.class) != null) {
      return silent(doing);
    }
    Throwable passing = causeOf(failure, RetriableException.class);
    return passing != null
        ? new UnavailableException(start + " is not ready. " + describe(passing), passing)
        : new SegueException(start + " reported: " + describe(rootOf(failure)), failure);
  }

  /** The error for a cluster that did not answer in time. */
  public SegueException silent(String doing) {
    return new UnavailableException(
            "cannot " + doing + ": Kafka at " + servers + " does not answer.", null)
        .withNote(
            "Check `bootstrapServers`, and whether the broker needs SASL or TLS in `properties`.");
  }

  /** The first exception of a kind in a chain of causes. */
  public static <T extends Throwable> @Nullable T causeOf(Throwable failure, Class<T> kind) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (kind.isInstance(cause)) {
        return kind.cast(cause);
      }
    }
    return null;
  }

  /** Closes a client even on an interrupted thread, where Kafka's would give up half way. */
  public static void close(AutoCloseable client) {
    boolean interrupted = Thread.interrupted();
    Resources.discard(client);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public String toString() {
    return servers;
  }

  /** These errors have no cause, since a client quotes the values that it dislikes. */
  private SegueException unusable(RuntimeException failure) {
    Throwable root = rootOf(failure);
    if (String.valueOf(root.getMessage()).contains("No resolvable bootstrap")) {
      return new UnavailableException("no host in `bootstrapServers` is known: " + servers, null);
    }
    if (Arrays.stream(root.getStackTrace())
        .anyMatch(frame -> frame.getClassName().contains("Jaas"))) {
      return new SegueException("`properties`: `sasl.jaas.config` is missing or not valid.")
          .withNote(
              "It reads: org.apache.kafka.common.security.plain.PlainLoginModule required username=\"NAME\" password=\"SECRET\";");
    }
    return new SegueException(
        "Kafka's client refuses `bootstrapServers` or `properties`: " + describe(root));
  }

  private String describe(Throwable failure) {
    String text = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    for (Map.Entry<String, String> property : properties.entrySet()) {
      if (SECRET_KEY.matcher(property.getKey()).find() && !property.getValue().isBlank()) {
        text = text.replace(property.getValue(), "***");
        for (Matcher quoted = QUOTED.matcher(property.getValue()); quoted.find(); ) {
          text = text.replace(requireNonNullElse(quoted.group(1), quoted.group(2)), "***");
        }
      }
    }
    return text;
  }

  private static Throwable rootOf(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null ? failure : rootOf(cause);
  }

  /** Closes a consumer without waiting for the brokers. */
  @SuppressWarnings("deprecation") // Its successor is missing from the 3.9 client.
  public static void closeAtOnce(KafkaConsumer<?, ?> consumer) {
    close(() -> consumer.close(Duration.ZERO));
  }
}
