package dev.segue.connectors.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Sends requests to the first of a registry's servers that answers. Safe for several threads. */
final class RegistryHttp {
  private static final String CONTENT_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final int LONGEST_MESSAGE = 1000;

  /** A status, and the body if that is a JSON object. */
  record Response(int status, Node.@Nullable Entries body) {
    /** The registry has codes such as 40403 for what it lacks. A plain 404 is for a wrong path. */
    boolean isAbsent() {
      return status == 404
          && body != null
          && body.get("error_code") instanceof Node.Scalar code
          && code.text().matches("404\\d\\d");
    }
  }

  private final RegistryAddress address;
  private final @Nullable SSLSocketFactory sockets;
  private volatile int preferred;

  RegistryHttp(RegistryAddress address) {
    this.address = address;
    sockets = address.certificates() == null ? null : address.certificates().sockets();
  }

  /** A GET, or with a body a POST. It throws if no server is able to answer. */
  Response send(String path, @Nullable String body) {
    UnavailableException outage = null;
    int first = preferred;
    for (int turn = 0; turn < address.urls().size(); turn++) {
      int server = (first + turn) % address.urls().size();
      try {
        Response response = exchange(address.urls().get(server) + path, body);
        if (response.status() < 500 && response.status() != 408 && response.status() != 429) {
          preferred = server;
          return response;
        }
        outage = new UnavailableException(describe(path, response), null);
      } catch (SSLHandshakeException e) {
        throw new SegueException("cannot set up TLS with " + address + ": " + e.getMessage(), e)
            .withNote("Check `trustStore` and `keyStore` in `schemaRegistry`.")
            .fatal();
      } catch (IOException e) {
        outage = new UnavailableException(address + " does not answer.", e);
      }
    }
    throw requireNonNull(outage);
  }

  /** The error for an answer that is not what was asked for. No record is to blame for it. */
  SegueException refusal(String path, Response response) {
    String advice =
        switch (response.status()) {
          case 401, 403 -> "Check `user` and `password`, or `token`, in `schemaRegistry`.";
          case 409 ->
              "Keep the columns compatible with the subject's, or change its compatibility level.";
          case 422 -> "Check the subject's mode, or register the schema yourself.";
          default -> "Check the URL in `schemaRegistry`.";
        };
    return new SegueException(describe(path, response)).withNote(advice).fatal();
  }

  private String describe(String path, Response response) {
    String said =
        response.body() != null && response.body().get("message") instanceof Node.Scalar message
            ? ": " + message.text()
            : ".";
    return address
        + " answered `"
        + path
        + "` with status "
        + response.status()
        + said.substring(0, Math.min(said.length(), LONGEST_MESSAGE));
  }

  /**
   * No thread may outlive a session. Java 17 cannot stop an {@code HttpClient}'s, and starts one to
   * watch any connection that is kept alive.
   */
  private Response exchange(String url, @Nullable String body) throws IOException {
    HttpURLConnection request = (HttpURLConnection) URI.create(url).toURL().openConnection();
    if (sockets != null && request instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(sockets);
    }
    request.setRequestProperty("Connection", "close");
    request.setRequestProperty("Accept", CONTENT_TYPE + ", application/json");
    if (address.authorization() != null) {
      request.setRequestProperty("Authorization", address.authorization());
    }
    request.setInstanceFollowRedirects(false);
    int patience = (int) KafkaConnection.REQUEST_TIMEOUT.toMillis();
    request.setConnectTimeout(patience / address.urls().size());
    request.setReadTimeout(patience);
    try {
      if (body != null) {
        request.setRequestProperty("Content-Type", CONTENT_TYPE);
        request.setDoOutput(true);
        request.getOutputStream().write(body.getBytes(UTF_8));
      }
      int status = request.getResponseCode();
      InputStream answer = status < 400 ? request.getInputStream() : request.getErrorStream();
      return new Response(
          status, answer == null ? null : objectIn(new String(answer.readAllBytes(), UTF_8)));
    } finally {
      request.disconnect();
    }
  }

  private static Node.@Nullable Entries objectIn(String text) {
    try {
      return NodeJson.parse(text) instanceof Node.Entries object ? object : null;
    } catch (SegueException notJson) {
      return null;
    }
  }
}
