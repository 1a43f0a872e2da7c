package dev.segue.storage.hadoop;

import dev.segue.storage.Storage;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;

/** Connects to a cluster or a bucket. */
public final class HadoopStores {
  private static final String S3_CLIENT = "org.apache.hadoop.fs.s3a.S3AFileSystem";
  private static final List<String> SITE_FILES = List.of("core-site.xml", "hdfs-site.xml");

  /** The engine retries visibly, for {@code retryFor}, so the clients give up soon. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          // A merged jar may have lost the service file that names this class.
          "fs.hdfs.impl",
          DistributedFileSystem.class.getName(),
          "ipc.client.connect.timeout",
          "5000",
          "ipc.client.connect.max.retries",
          "1",
          "ipc.client.connect.max.retries.on.timeouts",
          "1",
          "dfs.client.failover.max.attempts",
          "4",
          "fs.s3a.connection.establish.timeout",
          "5s",
          // The default stream reads ahead on its own guess of what a Parquet reader wants.
          "fs.s3a.input.stream.type",
          "classic",
          "fs.s3a.attempts.maximum",
          "1",
          "fs.s3a.retry.limit",
          "1",
          "fs.s3a.retry.interval",
          "200ms");

  private HadoopStores() {}

  /**
   * Opens one store.
   *
   * @param root its scheme and authority, such as {@code s3a://bucket/}
   * @param properties settings that win over those in {@code HADOOP_CONF_DIR}
   */
  public static Storage connect(String root, Map<String, String> properties) throws IOException {
    String scheme = root.substring(0, root.indexOf(':'));
    if (root.contains("@")) {
      throw new IOException(
          "a path must not hold a user or a password. Put credentials under `hadoop`.");
    } else if (scheme.equals("s3a")) {
      requireS3Client();
      return new S3Storage(root, fileSystem(root, properties));
    } else if (scheme.equals("hdfs")) {
      return new HdfsStorage(root, (DistributedFileSystem) fileSystem(root, properties));
    }
    throw new IOException(
        "there is no store `"
            + scheme
            + "://`. A path is local, or starts with `hdfs://` or `s3a://`.");
  }

  private static FileSystem fileSystem(String root, Map<String, String> properties)
      throws IOException {
    try {
      Configuration configuration = configuration(properties, System.getenv("HADOOP_CONF_DIR"));
      if (root.startsWith("hdfs:")) {
        Kerberos.logIn(configuration);
      }
      // A cached instance would keep the properties of whichever query came first.
      return FileSystem.newInstance(URI.create(root), configuration);
    } catch (IOException | RuntimeException e) {
      throw HadoopFailures.translate(root, root, e);
    }
  }

  static Configuration configuration(Map<String, String> properties, @Nullable String siteFolder) {
    Configuration configuration = new Configuration();
    configuration.setClassLoader(HadoopStores.class.getClassLoader());
    for (String name : SITE_FILES) {
      if (siteFolder != null && new File(siteFolder, name).isFile()) {
        configuration.addResource(new Path(new File(siteFolder, name).toURI()));
      }
    }
    DEFAULTS.forEach(
        (key, value) -> {
          String[] sources = configuration.getPropertySources(key);
          if (sources == null || sources[sources.length - 1].endsWith("-default.xml")) {
            configuration.set(key, value);
          }
        });
    // Hadoop's own hook would close the store under a query that is stopping cleanly.
    configuration.setBoolean("fs.automatic.close", false);
    properties.forEach(configuration::set);
    return configuration;
  }

  private static void requireS3Client() throws IOException {
    try {
      Class.forName(S3_CLIENT, false, HadoopStores.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      throw new IOException(
          "`s3a://` needs the AWS client, which is large and so is not installed with Segue."
              + "\n  Add it by running this in Segue's folder: mvn -f config/s3-client.xml"
              + "\n  An application adds the dependency `org.apache.hadoop:hadoop-aws` instead.",
          e);
    }
  }
}
