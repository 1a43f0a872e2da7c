package dev.segue.stores;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** An S3 server on loopback, with one bucket and made-up credentials. */
final class SeaweedServer implements AutoCloseable {
  static final String ROOT = "s3a://bucket";
  static final String LOOPBACK = "127.0.0.1";
  static final String SECRET_KEY = "made-up-secret";
  private static final String ACCESS_KEY = "made-up-user";
  private static final List<String> SERVICES = List.of("s3", "master", "volume", "filer");

  private final Process process;
  private final int port;

  SeaweedServer(Path folder) throws IOException {
    Path identities =
        Files.writeString(
            folder.resolve("identities.json"),
            """
        {"identities": [{"name": "tests", "actions": ["Admin", "Read", "Write", "List"],
          "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
        """
                .formatted(ACCESS_KEY, SECRET_KEY));
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("weed", "weed"),
                "server",
                "-dir=" + folder,
                "-ip=" + LOOPBACK,
                "-ip.bind=" + LOOPBACK,
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=32",
                "-filer",
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3",
                "-s3.ip.bind=" + LOOPBACK,
                "-s3.config=" + identities,
                "-s3.port.iceberg=0",
                "-s3.localSocket=" + folder.resolve("s3.sock")));
    List<Integer> ports = freePorts(2 * SERVICES.size());
    for (int i = 0; i < SERVICES.size(); i++) {
      command.add("-" + SERVICES.get(i) + ".port=" + ports.get(2 * i));
      command.add("-" + SERVICES.get(i) + ".port.grpc=" + ports.get(2 * i + 1));
    }
    port = ports.get(0);
    Path log = folder.resolve("weed.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().clear();
    process = builder.start();
    try {
      makeBucket();
    } catch (RuntimeException e) {
      close();
      throw new IllegalStateException("SeaweedFS did not start:\n" + Files.readString(log), e);
    }
  }

  Map<String, String> properties() {
    return propertiesFor(port);
  }

  /**
   * Settings that leave the client nothing to look up: not the endpoint, the region or credentials.
   */
  static Map<String, String> propertiesFor(int port) {
    return Map.of(
        "fs.s3a.endpoint",
        endpoint(port),
        "fs.s3a.endpoint.region",
        Region.US_EAST_1.id(),
        "fs.s3a.cross.region.access.enabled",
        "false",
        "fs.s3a.path.style.access",
        "true",
        "fs.s3a.connection.ssl.enabled",
        "false",
        "fs.s3a.aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key",
        ACCESS_KEY,
        "fs.s3a.secret.key",
        SECRET_KEY);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private void makeBucket() {
    try (S3Client client =
        S3Client.builder()
            .endpointOverride(URI.create(endpoint(port)))
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .credentialsProvider(
                StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
            .build()) {
      awaitSuccess(() -> client.createBucket(request -> request.bucket("bucket")));
      awaitSuccess(
          () ->
              client.putObject(
                  request -> request.bucket("bucket").key("ready"),
                  RequestBody.fromString("ready")));
    }
  }

  private void awaitSuccess(Callable<Object> request) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .failFast(() -> !process.isAlive())
        .ignoreExceptions()
        .until(request, Objects::nonNull);
  }

  private static String endpoint(int port) {
    return "http://" + LOOPBACK + ":" + port;
  }

  private static List<Integer> freePorts(int count) throws IOException {
    Set<Integer> ports = new LinkedHashSet<>();
    while (ports.size() < count) {
      try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(LOOPBACK))) {
        ports.add(socket.getLocalPort());
      }
    }
    return List.copyOf(ports);
  }
}
