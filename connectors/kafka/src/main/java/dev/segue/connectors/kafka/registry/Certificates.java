package dev.segue.connectors.kafka.registry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.segue.connectors.kafka.client.OptionFiles;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A registry's trust store and key store. They travel with a task, so only the coordinator needs
 * the files.
 */
record Certificates(@Nullable Store trusted, @Nullable Store own) implements Serializable {
  /** One file, in Base64. */
  record Store(String option, String content, @Nullable String password) implements Serializable {
    KeyStore load() throws GeneralSecurityException {
      byte[] bytes = Base64.getDecoder().decode(content);
      KeyStore store = KeyStore.getInstance("PKCS12");
      try {
        if (new String(bytes, ISO_8859_1).contains("-----BEGIN CERTIFICATE-----")) {
          store.load(null, null);
          for (Certificate each :
              CertificateFactory.getInstance("X.509")
                  .generateCertificates(new ByteArrayInputStream(bytes))) {
            store.setCertificateEntry("pem" + store.size(), each);
          }
        } else {
          // This type reads JKS too.
          store.load(
              new ByteArrayInputStream(bytes), password == null ? null : password.toCharArray());
        }
      } catch (IOException | GeneralSecurityException e) {
        throw new SegueException(
            "`schemaRegistry`: cannot read the `" + option + "`: " + e.getMessage(), e);
      }
      if (store.size() == 0) {
        throw new SegueException(
            "`schemaRegistry`: the `"
                + option
                + "` shows no certificate. Give its `"
                + option
                + "Password`.");
      }
      return store;
    }

    @Override
    public String toString() {
      return option;
    }
  }

  /** Null if the options name no file. */
  static @Nullable Certificates read(RegistryOptions options, ConnectorContext context)
      throws IOException {
    Store trusted = read("trustStore", options.trustStore(), options.trustStorePassword(), context);
    Store own = read("keyStore", options.keyStore(), options.keyStorePassword(), context);
    return trusted == null && own == null ? null : new Certificates(trusted, own);
  }

  SSLSocketFactory sockets() {
    try {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted == null ? null : trusted.load());
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(
          own == null ? null : own.load(),
          own == null || own.password() == null ? new char[0] : own.password().toCharArray());
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return tls.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new SegueException("`schemaRegistry`: cannot set up TLS: " + e.getMessage(), e);
    }
  }

  private static @Nullable Store read(
      String option, @Nullable String path, @Nullable String password, ConnectorContext context)
      throws IOException {
    return path == null
        ? null
        : new Store(
            option,
            Base64.getEncoder().encodeToString(OptionFiles.read(option, path, context)),
            password);
  }
}
