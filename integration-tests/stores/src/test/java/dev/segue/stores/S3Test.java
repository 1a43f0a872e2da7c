package dev.segue.stores;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.storage.Storage;
import dev.segue.storage.StorageUnavailableException;
import dev.segue.storage.Stores;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3Test extends RemoteStoreContract {
  private static SeaweedServer server;

  @BeforeAll
  static void startServer(@TempDir Path folder) throws IOException {
    server = new SeaweedServer(folder);
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @Override
  protected Map<String, String> properties() {
    return server.properties();
  }

  @Override
  protected String root() {
    return SeaweedServer.ROOT;
  }

  @Test
  void aServerThatDoesNotAnswerIsUnavailable() throws IOException {
    try (Socket reserved = new Socket()) {
      reserved.bind(new InetSocketAddress(SeaweedServer.LOOPBACK, 0));
      try (Storage storage = Stores.open(SeaweedServer.propertiesFor(reserved.getLocalPort()))) {
        assertThatThrownBy(() -> storage.stat(root() + "/a"))
            .isInstanceOf(StorageUnavailableException.class)
            .hasMessageContaining(root());
        assertThatThrownBy(() -> storage.createExclusive(root() + "/a", new byte[1]))
            .isInstanceOf(StorageUnavailableException.class);
      }
    }
  }

  @Test
  void aWrongSecretIsNeitherRetriedNorShown() throws IOException {
    Map<String, String> wrong = new HashMap<>(properties());
    wrong.put("fs.s3a.secret.key", "another-secret");
    try (Storage storage = Stores.open(wrong)) {
      assertThatThrownBy(() -> storage.stat(root() + "/a"))
          .isExactlyInstanceOf(IOException.class)
          .hasMessageContaining("403")
          .hasMessageNotContaining("another-secret");
    }
  }
}
