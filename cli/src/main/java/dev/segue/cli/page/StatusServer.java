package dev.segue.cli.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.segue.cli.watch.Observers;
import dev.segue.cli.watch.QueryWatch;
import dev.segue.job.run.QueryObserver;
import dev.segue.job.run.RunningQuery;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Serves the status page, {@code /status.json}, {@code /metrics}, {@code /health} and {@code
 * /alive}. Nothing that it serves changes a query.
 */
public final class StatusServer implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("(?:(.+):)?(\\d{1,5})");
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
  private static final int THREADS = 4;

  private final HttpServer server;
  private final String host;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(THREADS, StatusServer::daemon);
  private final Map<String, QueryWatch> watchesByName = new ConcurrentSkipListMap<>();
  private final Metrics metrics = new Metrics();

  private record Response(int status, String type, String body) {
    static Response text(int status, String body) {
      return new Response(status, "text/plain", body + "\n");
    }
  }

  private StatusServer(HttpServer server, String host) {
    this.server = server;
    this.host = host;
  }

  /** Listens at {@code [HOST:]PORT}. Port 0 takes any free one. */
  public static StatusServer start(String address) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
      throw new SegueException(
          "`--ui` takes a port from 0 to 65535, or HOST:PORT, but got `" + address + "`.");
    }
    String host = requireNonNullElse(parts.group(1), "127.0.0.1");
    // A client that never finishes its request must not keep one of the few threads.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
    try {
      StatusServer status =
          new StatusServer(
              HttpServer.create(new InetSocketAddress(host, Integer.parseInt(parts.group(2))), 0),
              host);
      status.server.createContext("/", status::handle);
      status.server.setExecutor(status.threads);
      status.server.start();
      return status;
    } catch (IOException e) {
      throw new SegueException(
              "--ui: cannot listen on " + host + ":" + parts.group(2) + ": " + e.getMessage() + ".",
              e)
          .withNote("Choose another address, or `--ui 0` for any free port.");
    }
  }

  public String url() {
    return "http://" + host + ":" + server.getAddress().getPort() + "/";
  }

  /** Shows a query from its start, in place of an earlier one with its name. */
  public QueryObserver observer(QueryWatch watch) {
    return new Observers(
        List.of(
            metrics.observer(watch),
            new QueryObserver() {
              @Override
              public void started(RunningQuery query) {
                watchesByName.put(query.status().name(), watch);
              }
            }));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
    metrics.close();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Response response = respond(exchange);
      byte[] body = response.body().getBytes(UTF_8);
      Headers headers = exchange.getResponseHeaders();
      headers.set("Content-Type", response.type() + "; charset=utf-8");
      headers.set("Content-Security-Policy", POLICY);
      headers.set("X-Content-Type-Options", "nosniff");
      headers.set("Cache-Control", "no-store");
      headers.set("Allow", "GET, HEAD");
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(response.status(), -1);
      } else {
        exchange.sendResponseHeaders(response.status(), body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Response respond(HttpExchange exchange) throws IOException {
    if (!isExpected(requireNonNullElse(exchange.getRequestHeaders().getFirst("Host"), ""))) {
      return Response.text(
          403, "This page answers only to localhost. To serve other names, use --ui HOST:PORT.");
    } else if (!Set.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
      return Response.text(405, "This page is read-only.");
    }
    return switch (String.valueOf(exchange.getRequestURI().getPath())) {
      case "/" -> resource("index.html", "text/html");
      case "/page.css" -> resource("page.css", "text/css");
      case "/graph.js" -> resource("graph.js", "text/javascript");
      case "/page.js" -> resource("page.js", "text/javascript");
      case "/status.json" ->
          new Response(
              200,
              "application/json",
              NodeJson.compact(
                  NodeWriter.write(watchesByName.values().stream().map(Snapshot::of).toList())));
      case "/metrics" -> new Response(200, "text/plain; version=0.0.4", metrics.scrape());
      case "/health" -> health();
      case "/alive" -> Response.text(200, "alive");
      default -> Response.text(404, "There is no such page.");
    };
  }

  /**
   * Another site can point its own name at the loopback address, and so read this page through a
   * visitor's browser.
   */
  private boolean isExpected(String hostHeader) {
    return !server.getAddress().getAddress().isLoopbackAddress()
        || LOOPBACK_HOST.matcher(hostHeader).matches()
        || hostHeader.replaceFirst(":\\d+$", "").equalsIgnoreCase(host);
  }

  private Response health() {
    if (watchesByName.values().stream()
        .anyMatch(watch -> watch.query().flatMap(RunningQuery::failure).isPresent())) {
      return Response.text(503, "failed");
    } else if (watchesByName.values().stream()
        .anyMatch(watch -> watch.query().flatMap(RunningQuery::outage).isPresent())) {
      return Response.text(503, "retrying");
    }
    return watchesByName.isEmpty() ? Response.text(503, "starting") : Response.text(200, "ok");
  }

  private static Response resource(String name, String type) throws IOException {
    try (InputStream in = requireNonNull(StatusServer.class.getResourceAsStream(name))) {
      return new Response(200, type, new String(in.readAllBytes(), UTF_8));
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "segue-status-page");
    thread.setDaemon(true);
    return thread;
  }
}
