package dev.segue.integration.kafka;

import dev.segue.testkit.KafkaBroker;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ApiVersionsResponse;
import org.apache.kafka.common.requests.DescribeClusterResponse;
import org.apache.kafka.common.requests.MetadataResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;

/** Stands on loopback before a real broker, and changes what that says of its topics. */
final class MetadataProxy implements AutoCloseable {
  /** What happens to each topic in an answer. */
  volatile Consumer<MetadataResponseTopic> edit = topic -> {};

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final String[] broker;

  MetadataProxy(KafkaBroker real) throws IOException {
    broker = real.bootstrapServers().split(":", -1);
    threads.execute(this::accept);
  }

  String bootstrapServers() {
    return "127.0.0.1:" + server.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdown();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = server.accept();
        threads.execute(() -> relay(client));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void relay(Socket client) {
    try (client;
        Socket upstream = new Socket(broker[0], Integer.parseInt(broker[1]))) {
      while (true) {
        ByteBuffer request = read(client);
        write(upstream, request);
        write(client, edited(RequestHeader.parse(request), read(upstream)));
      }
    } catch (IOException closed) {
      // The client has gone.
    }
  }

  private ByteBuffer edited(RequestHeader request, ByteBuffer bytes) {
    if (!Set.of(ApiKeys.API_VERSIONS, ApiKeys.DESCRIBE_CLUSTER, ApiKeys.METADATA)
        .contains(request.apiKey())) {
      return bytes;
    }
    AbstractResponse response = AbstractResponse.parseResponse(bytes, request);
    if (response instanceof ApiVersionsResponse versions) {
      // Without it, clients describe topics as they do with older brokers.
      versions
          .data()
          .apiKeys()
          .removeIf(api -> api.apiKey() == ApiKeys.DESCRIBE_TOPIC_PARTITIONS.id);
    } else if (response instanceof DescribeClusterResponse cluster) {
      cluster
          .data()
          .brokers()
          .forEach(node -> node.setHost("127.0.0.1").setPort(server.getLocalPort()));
    } else if (response instanceof MetadataResponse metadata) {
      metadata
          .data()
          .brokers()
          .forEach(node -> node.setHost("127.0.0.1").setPort(server.getLocalPort()));
      metadata.data().topics().forEach(edit);
    }
    return RequestUtils.serialize(
        request.toResponseHeader().data(),
        request.toResponseHeader().headerVersion(),
        response.data(),
        request.apiVersion());
  }

  private static ByteBuffer read(Socket from) throws IOException {
    DataInputStream in = new DataInputStream(from.getInputStream());
    return ByteBuffer.wrap(in.readNBytes(in.readInt()));
  }

  private static void write(Socket to, ByteBuffer message) throws IOException {
    to.getOutputStream()
        .write(
            ByteBuffer.allocate(Integer.BYTES + message.remaining())
                .putInt(message.remaining())
                .put(message.duplicate())
                .array());
  }
}
