package dev.segue.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.segue.api.Session;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import dev.segue.storage.StorageUnavailableException;
import dev.segue.storage.Stores;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Conditional writes to a server that answers as S3 does when two of them race. */
class S3ConflictTest {
  private static final String PATH = SeaweedServer.ROOT + "/log/1";
  private static final byte[] CONTENT = {1};

  private final Queue<Integer> answers = new ConcurrentLinkedQueue<>();
  private final Queue<String> conditions = new ConcurrentLinkedQueue<>();
  private HttpServer server;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(SeaweedServer.LOOPBACK, 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  @ParameterizedTest
  @CsvSource({"200, true", "412, false"})
  void aConflictIsTriedAgainUntilOneWriterHasWon(int last, boolean wins) throws IOException {
    answers.addAll(List.of(409, 409, last));

    try (Storage storage = Stores.open(properties())) {
      assertThat(storage.createExclusive(PATH, CONTENT)).isEqualTo(wins);
    }
    assertThat(conditions).containsExactly("*", "*", "*");
  }

  @Test
  void conflictsThatGoOnAreAnOutage() throws IOException {
    answers.addAll(Collections.nCopies(100, 409));

    try (Storage storage = Stores.open(properties())) {
      assertThatThrownBy(() -> storage.createExclusive(PATH, CONTENT))
          .isInstanceOf(StorageUnavailableException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({"checkpoint, s3a://bucket/out", "s3a://bucket/checkpoint, out"})
  void aClientWithoutConditionalWritesIsRefusedAtTheStart(
      String checkpoint, String output, @TempDir Path folder) {
    Session.Builder builder =
        Session.builder().hadoop("fs.s3a.create.conditional.enabled", "false");
    properties().forEach(builder::hadoop);

    try (Session session = builder.build()) {
      assertThatThrownBy(
              () ->
                  session
                      .readStream()
                      .format("rate")
                      .load()
                      .writeStream()
                      .format("json")
                      .option(
                          "checkpointLocation", StoragePaths.resolve(folder.toString(), checkpoint))
                      .start(StoragePaths.resolve(folder.toString(), output)))
          .hasMessageContainingAll("conditional writes", "Spark 4.1");
    }
    assertThat(conditions).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  private Map<String, String> properties() {
    return SeaweedServer.propertiesFor(server.getAddress().getPort());
  }

  /** The bucket is empty, and each write gets the next answer. */
  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      int status = exchange.getRequestURI().getQuery() == null ? 404 : 200;
      String body =
          "<ListBucketResult><KeyCount>0</KeyCount><IsTruncated>false</IsTruncated></ListBucketResult>";
      if (exchange.getRequestMethod().equals("PUT")) {
        conditions.add(String.valueOf(exchange.getRequestHeaders().getFirst("If-None-Match")));
        status = answers.remove();
        body =
            status == 200
                ? ""
                : "<Error><Code>"
                    + (status == 409 ? "ConditionalRequestConflict" : "PreconditionFailed")
                    + "</Code></Error>";
      }
      byte[] bytes = status == 404 ? new byte[0] : body.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }
}
