package dev.segue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class StatusPageTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  @TempDir static Path folder;
  private static Invocation run;
  private static URI page;

  @BeforeAll
  static void runAQuery() throws IOException {
    Files.writeString(folder.resolve("old.csv"), "note,ts\n" + MARKUP + ",2025-01-01T10:00:00Z\n");
    Files.writeString(folder.resolve("new.csv"), "note,ts\nplain,2025-01-01T11:00:00Z\n");
    Path job =
        Files.writeString(
            folder.resolve("orders.yaml"),
            """
        from:
          followedBy:
            - {name: <b>history</b>, csv: {path: old.csv}, export: {last: max(note)}}
            - {name: live, csv: {path: new.csv}}
        steps: [{watermark: {column: ts, delay: 1m}}]
        to: {json: {path: out}}
        checkpoint: checkpoint
        """);
    run = Invocation.segue("run", job, "--ui", 0, "--trigger", "10ms");
    await().untilAsserted(() -> assertThat(run.err()).contains("Status page: http://127.0.0.1:"));
    page =
        URI.create(run.err().lines().findFirst().orElseThrow().replaceFirst(".*Status page: ", ""));
    await()
        .untilAsserted(
            () ->
                assertThat(get("/metrics"))
                    .contains("segue_rows_written_total{query=\"orders\"} 2.0"));
  }

  @AfterAll
  static void stop() {
    run.interrupt().exits(0);
  }

  @Test
  void servesHealthAndEveryDocumentedMetric() throws IOException {
    String manual =
        Files.readString(Path.of(System.getProperty("segue.root"), "docs/production.md"));
    List<String> documented =
        Pattern.compile("segue_\\w+")
            .matcher(manual)
            .results()
            .map(name -> "# TYPE " + name.group())
            .toList();

    assertThat(get("/health")).startsWith("HTTP/1.1 200");
    assertThat(get("/alive")).startsWith("HTTP/1.1 200");
    assertThat(get("/metrics"))
        .contains(documented)
        .contains("segue_active_child{query=\"orders\",sequence=\"0\"} 1.0");
  }

  @Test
  void isReadOnlyAndLocal() throws IOException {
    assertThat(get("/")).startsWith("HTTP/1.1 200").contains("default-src 'none'");
    assertThat(request("POST", "/", "localhost")).startsWith("HTTP/1.1 405");
    assertThat(request("GET", "/status.json", "localhost.example.com"))
        .startsWith("HTTP/1.1 403")
        .doesNotContain("orders");
    assertThat(get("/StatusServer.class")).startsWith("HTTP/1.1 404");
  }

  @Test
  void aPortInUseIsRefused() {
    assertThat(
            Invocation.segue("run", folder.resolve("orders.yaml"), "--ui", page.getPort())
                .exits(2)
                .err())
        .contains("cannot listen", "--ui 0");
  }

  @Test
  @EnabledIfSystemProperty(named = "segue.browser", matches = ".+")
  void aBrowserDrawsThePageWithUsersTextAsText(@TempDir Path profile) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("segue.browser"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + profile,
                "--virtual-time-budget=2500",
                "--dump-dom",
                page.toString()));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    Process browser =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    String document = new String(browser.getInputStream().readAllBytes(), UTF_8);

    assertThat(browser.waitFor()).isZero();
    assertThat(document)
        .contains(
            "badge running",
            "child drained",
            "seam crossed",
            "junction crossed",
            "2 in · 2 out",
            "class=\"curve\"",
            "2025-01-01 10:59:00",
            "&lt;b&gt;history&lt;/b&gt;",
            "&lt;img src=x")
        .doesNotContain("<b>", "<img", "NaN", "undefined");
  }

  private static String get(String path) throws IOException {
    return request("GET", path, page.getAuthority());
  }

  /** By hand, since the JDK's clients do not let a test set the Host header. */
  private static String request(String method, String path, String host) throws IOException {
    try (Socket socket = new Socket(page.getHost(), page.getPort())) {
      socket
          .getOutputStream()
          .write(
              (method + " " + path + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
