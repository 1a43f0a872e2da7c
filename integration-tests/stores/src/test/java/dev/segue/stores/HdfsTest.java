package dev.segue.stores;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class HdfsTest extends RemoteStoreContract {
  private static MiniDFSCluster cluster;

  @BeforeAll
  static void startCluster(@TempDir Path folder) throws IOException {
    cluster =
        new MiniDFSCluster.Builder(new Configuration(), folder.toFile()).numDataNodes(1).build();
  }

  @AfterAll
  static void stopCluster() {
    if (cluster != null) {
      cluster.shutdown();
    }
  }

  @Override
  protected Map<String, String> properties() {
    return Map.of("dfs.replication", "1");
  }

  @Override
  protected String root() {
    return "hdfs://127.0.0.1:" + cluster.getNameNodePort();
  }
}
